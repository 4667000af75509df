package conllu

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

// rows turns "ID FORM UPOS HEAD DEPREL MISC" lines into CoNLL-U.
func rows(short string) string {
	lines := strings.Split(short, "\n")
	for i, line := range lines {
		if f := strings.Fields(line); len(f) == 6 && f[0] != "#" {
			lines[i] = strings.Join([]string{f[0], f[1], "_", f[2], "_", "_", f[3], f[4], "_", f[5]}, "\t")
		}
	}
	return strings.Join(lines, "\n")
}

func read(text string) ([]Document, error) {
	return parallel.Collect(Read("t.conllu", strings.NewReader(text)))
}

var sample = rows(`# newdoc id = one
# text = Ann Lee can't  go.
1 Ann PROPN 5 nsubj:outer _
2 Lee PROPN 1 flat _
3-4 can't _ _ _ _
3 ca AUX 5 aux _
4 n't PART 5 advmod _
5 go VERB 0 root SpaceAfter=No
5.1 go VERB _ _ _
6 . PUNCT 5 punct _

# newpar
1 Vin NOUN 0 root _
2-3 du _ _ _ _
2 de ADP 4 case _
3 le DET 2 fixed _
4 Jura PROPN 1 nmod SpaceAfter=No
5 ! PUNCT 3 punct _

# newdoc
1 New PROPN 2 compound ner=B-GPE
2 Holm PROPN 0 root ner=E-GPE
3 1901 NUM 2 nummod ner=S-DATE
`)

func describe(docs []Document) (out string) {
	for _, d := range docs {
		out += fmt.Sprintf("%s %q", d.ID, d.Text)
		for _, s := range d.Sentences {
			for _, t := range s.Tokens {
				out += fmt.Sprintf(" %s/%v/%d", d.Word(t), t.Dep, t.Head)
			}
			out += fmt.Sprintln("", s.Names)
		}
	}
	return out
}

func TestReadAsSavedAnyWay(t *testing.T) {
	const want = `one "Ann Lee can't  go.\nVin du Jura!" Ann/nsubj/4 Lee/flat/0 ca/aux/4 n't/advmod/4 go/root/-1 ./punct/4 [{0 2 other}]
 Vin/root/-1 du/case/2 Jura/nmod/0 !/punct/1 [{2 3 other}]
 "New Holm 1901" New/compound/1 Holm/root/-1 1901/nummod/1 [{0 2 place}]
`
	for name, text := range map[string]string{
		"clean":         sample,
		"CRLF":          strings.ReplaceAll(sample, "\n", "\r\n"),
		"spaces":        strings.ReplaceAll(sample, "\t", "   "),
		"padded blanks": "\n" + strings.ReplaceAll(sample, "\n\n", "\n\t\t\n\n"),
		"no last break": strings.TrimSpace(sample),
		"capital root":  strings.ReplaceAll(sample, "root", "ROOT"),
	} {
		if docs, err := read(text); err != nil || describe(docs) != want {
			t.Errorf("%s: %v\n%s", name, err, describe(docs))
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	const root = "1 a X 0 root _\n"
	for text, want := range map[string]string{
		"Some plain text":                        ":1: expected the 10",
		root + "2 b X 3 dep _":                   ":2: the HEAD 3 is past",
		root + "2 b X _ dep _":                   `:2: the HEAD "_"`,
		root + "2 b X 3 dep _\n3 c X 2 dep _":    ":2: the heads above this word form a cycle",
		root + "2 b X 0 root _":                  ":2: this is the sentence's second root",
		root + root:                              ":2: expected word 2",
		root + "2 b NN 1 dep _":                  `:2: "NN" is not a universal`,
		root + "2 b X 1 pobj _":                  `:2: "pobj" is not a universal`,
		root + "2-9 bc _ _ _ _\n2 b X 1 dep _":   ":2: the range goes past",
		root + strings.Repeat("x", maxLine+1):    ":2: the line is over the limit",
		root + "2-1 bc _ _ _ _\n2 b X 1 dep _\n": `:2: "2-1" is not a range`,
	} {
		if _, err := read(rows(text)); err == nil || !strings.Contains(err.Error(), "t.conllu"+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReadsWhatTheParserWrites(t *testing.T) {
	want := nlp.English().NewParser().Parse("Ada Lovelace (1815–1852) wasn't born in Paris. She wrote notes.\nThey lasted.")
	var file bytes.Buffer
	if err := nlp.WriteCoNLLU(&file, "a", want); err != nil {
		t.Fatal(err)
	}
	if docs, err := read(file.String()); err != nil || len(docs) != 1 || !reflect.DeepEqual(docs[0].Doc, want) {
		t.Errorf("%v\n%s", err, describe(docs))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		docs, _ := read(text)
		for _, d := range docs {
			end := int32(0)
			for _, s := range d.Sentences {
				for _, name := range s.Names {
					if name.Start < 0 || name.Start >= name.End || int(name.End) > len(s.Tokens) {
						t.Fatalf("a name outside its sentence: %v", name)
					}
				}
				for _, token := range s.Tokens {
					if token.Start < end || token.End <= token.Start || int(token.End) > len(d.Text) {
						t.Fatalf("a token out of place: %v", token)
					}
					end = token.End
					for steps := 0; token.Head >= 0; token, steps = s.Tokens[token.Head], steps+1 {
						if steps > len(s.Tokens) {
							t.Fatalf("a cycle: %s", describe(docs))
						}
					}
				}
			}
		}
	})
}
