package kbsource

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTurtle(t *testing.T) {
	wantRecords(t, `# pests
@prefix : <e:> . PREFIX rdfs: <`+rdfs+`>
@prefix owl: <`+owl+`> . @prefix o: <`+obo+`> .
:aphid a owl:Class, :Pest ; # "a comment .
  rdfs:label "aphid"@en, 'puceron'@fr ;; o:hasExactSynonym """green "fly" .
bug""" ;
  :legs 6, -1.5e3, .5, true ; :eats [ :part ( :leaf [] ) ], _:b, :v1.2\(a\) ;
  :seen "1967-01-17"^^<`+xsd+`date> ; .
[ :p :q ] .
:old rdfs:label "old" ; owl:deprecated true.
@base <http://e/a/b> .
<é#> <../p> <#c>.`, Options{},
		"mention|e:aphid|held", "fact|e:aphid|"+rdf+"type|e:Pest", "label|e:aphid|aphid", `alias|e:aphid|green "fly" . bug`,
		"fact|e:aphid|e:eats|e:v1.2(a)", "dated|e:aphid|e:seen|1967-01-17", "fact|http://e/a/é#|http://e/p|http://e/a/b#c",
		`in: the statement "e:old" was `+obsolete)
}

func TestTurtleErrors(t *testing.T) {
	for text, want := range map[string]string{
		":a :b x:c .":                         `in:2: the prefix "x" is not declared`,
		":a :b :c\n:d :e :f .":                `in:3: expected "." in Turtle, not ":d"`,
		":a :b :c ;":                          "in:2: expected an <IRI> or a prefix:name, but the file ends",
		":a :b \"c .\n:d :e \"f\" .":          "in:2: a literal is not closed",
		":a :b '''c .\n":                      "in:2: a literal in three",
		":a :b \"caf\xe9\" .":                 "in:2: the text is not UTF-8",
		":a :b " + strings.Repeat("(", 2_000): "nested more than 1000",
	} {
		wantError(t, "@prefix : <e:> .\n"+text, want)
	}
}

func TestTurtleAcrossBlocks(t *testing.T) {
	var text strings.Builder
	var want []string
	text.WriteString("@prefix : <e:> .\n")
	for i := range 20_000 {
		fmt.Fprintf(&text, ":a%d :note '''one .\ntwo .\n''' ;\n :p :b%[1]d .\n", i)
		want = append(want, fmt.Sprintf("fact|e:a%d|e:p|e:b%[1]d", i))
	}
	got, err := readAll("in", strings.NewReader(text.String()), Options{Threads: 4})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d records and %v", len(got), err)
	}
	wantError(t, text.String()+"oops", "in:80002:")
}

func FuzzTurtle(f *testing.F) {
	fuzzReader(f, []string{`@prefix : <e:> . @base <http://e/> . :a a <b> ; :c [ :d ("e"@en 1.5) ] .`}, func(text string, emit Emit) error {
		return readTurtle(context.Background(), strings.NewReader(text), Options{Language: "en", Warn: func(error) {}}, emit)
	})
}
