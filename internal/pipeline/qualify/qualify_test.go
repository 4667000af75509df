package qualify

import (
	"bytes"
	"slices"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/eval/marked"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const patterns = `= guide: news
= p: Anna Clarke; David Ward; Maria Novak; John Turner
= o n: Vertex Corp.; Siemens AG; Helix Group; Toyota Motor Corp.
= x y: 1998; 2004; 2011; 2015
[p] joined [o] in [y]. | p P108 o start=y
[p] worked for [o] until [x]. | p P108 o end=x
[p] works for [o], which made a loss in <x>. | p P108 o
[p] once worked for [o]. | p P108 o ended
[o Apex Corp.] owns [s {20/35/60}%] of [n], whose shares fell {4/7}%. | n P127 o share=s
`

func TestAHeadLearnsWhichWordsQualifyAFactAndSurvivesItsFile(t *testing.T) {
	set := must(parallel.Collect(gold.Read(testenv.File(t, "gold.jsonl", string(must(marked.Gold(patterns)))))))
	parse := nlp.English().NewParser().Parse
	file := must(Train([][]gold.Document{set}, parse).Encode())
	if !bytes.Equal(file, must(Train([][]gold.Document{set}, parse).Encode())) {
		t.Error("the same labels gave another file")
	}
	head := must(Decode(file))
	for _, c := range []struct {
		text, property string
		want           fact.Qualifiers
	}{
		{"Helen Carter joined Boeing last year.", "P108", fact.Qualifiers{Start: "2019"}},
		{"Helen Carter worked for Boeing until 1990.", "P108", fact.Qualifiers{End: "1990", Ended: true}},
		{"Helen Carter works for Boeing, which made a loss in 1990.", "P108", fact.Qualifiers{}},
		{"Helen Carter once worked for Boeing.", "P108", fact.Qualifiers{Ended: true}},
		{"Nissan Corp. owns 70% of Boeing Corp., whose shares fell 9%.", "P127", fact.Qualifiers{Share: 0.7}},
	} {
		p := new(mention.Finder).Find(parse(c.text), "", nil)
		s := Statement{p, date.Date{Year: 2020, Month: 6, Day: 1}, &p.Mentions[0], &p.Mentions[1], c.property}
		if c.property == "P127" {
			s.Subject, s.Object = s.Object, s.Subject
		}
		got := new(Reader).Read(head, s)
		if got != c.want {
			t.Errorf("%s: got %#v", c.text, got)
		}
	}
	file[len(file)-1] ^= 1
	_, err := Decode(file)
	if err == nil {
		t.Error("a damaged file was read")
	}
}

const careers = `= guide: news
= p: Anna Clarke; David Ward; Maria Novak; John Turner
= x y: 1998; 2004; 2011; 2015
[p] worked for [o Vertex Corp.]. [p-] was born in <y>. [p-] resigned in [x]. | p P108 o end=x
[p] works for [o Vertex Corp.]. [p-] was born in <y>. | p P108 o
`

func TestADateIsLearnedFromAnotherSentenceWhereverTheSidesStand(t *testing.T) {
	set := must(parallel.Collect(gold.Read(testenv.File(t, "gold.jsonl", string(must(marked.Gold(careers)))))))
	parse := nlp.English().NewParser().Parse
	head := Train([][]gold.Document{set}, parse)
	p := new(mention.Finder).Find(parse("Helen Carter was born in 1950. Carter worked for Boeing. Carter resigned in 1990."), "", nil)
	firm := &p.Mentions[p.Sentences[1].Mentions[1]]
	var r Reader
	for _, sentence := range p.Sentences[:2] {
		got := r.Read(head, Statement{Text: p, Subject: &p.Mentions[sentence.Mentions[0]], Object: firm, Property: "P108"})
		if got != (fact.Qualifiers{End: "1990", Ended: true}) || !slices.Equal(r.Context(), []int32{2}) {
			t.Errorf("with the subject of %q: got %#v from sentences %v", sentence.Bytes.In(p.Text), got, r.Context())
		}
	}
}
