package factmill

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/ml/bert/berttest"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/internal/testenv/kbtest"
)

// trial is an invented report in which one additive causes a defect, and another does not.
type trial struct{ cause, bystander, defect, text string }

var trialTexts = []string{
	"In these tests, %[1]s caused severe %[3]s. The samples with %[2]s were kept dry.",
	"We report %[3]s induced by %[1]s, while %[2]s was harmless.",
	"Although %[2]s prevented %[3]s, exposure to %[1]s produced %[3]s within days.",
	"The panels were treated with %[1]s. They soon developed %[3]s. We cleaned the tools with %[2]s.",
}

func inventedWord(random *rand.Rand, ending string) string {
	syllables := strings.Fields("bel cor dun fen gar hol kir lum mor nev pol ras tem vor")
	return syllables[random.IntN(len(syllables))] + syllables[random.IntN(len(syllables))] + ending
}

func inventedTrials(seed uint64, n int) []trial {
	random, trials := rand.New(rand.NewPCG(seed, 0)), make([]trial, n)
	for i := range trials {
		x := trial{cause: inventedWord(random, "azine"), bystander: inventedWord(random, "azine"), defect: inventedWord(random, "osis")}
		x.text = fmt.Sprintf(trialTexts[i%len(trialTexts)], x.cause, x.bystander, x.defect)
		trials[i] = x
	}
	return slices.DeleteFunc(trials, func(x trial) bool { return x.cause == x.bystander })
}

func trialDocuments(trials []trial) (docs []Document) {
	for _, x := range trials {
		docs = append(docs, Document{Text: x.text})
	}
	return docs
}

// checkTrials checks that the facts are nearly all those of the trials and hardly any others, with their classes and their context.
func checkTrials(t *testing.T, trials []trial, facts []Fact) {
	t.Helper()
	right, apart := 0, 0
	for _, f := range facts {
		right += min(1, 1+slices.IndexFunc(trials, func(x trial) bool { return x.cause == f.SubjectLabel && x.defect == f.ObjectLabel }))
		e := f.Evidence[0]
		elsewhere := e.SubjectSpan[0] < e.SentenceSpan[0] || e.SubjectSpan[1] > e.SentenceSpan[1]
		if f.SubjectClass != "Additive" || f.ObjectClass != "Defect" || elsewhere != (len(e.Context) == 1 && strings.Contains(e.Context[0].Text, f.SubjectLabel)) {
			t.Errorf("wrong classes or context: %+v", f)
		}
		apart += len(e.Context)
	}
	if 10*right < 9*len(trials) || 10*right < 9*len(facts) || apart == 0 {
		t.Errorf("%d of %d facts are right, of %d; %d cross sentences", right, len(facts), len(trials), apart)
	}
}

func TestEnrichLearnsAFieldFromASparseKB(t *testing.T) {
	trials := inventedTrials(1, 300)
	statements, lacked := "subject,property,object\nunheardofazine,causes,"+trials[0].defect+"\n", []trial{}
	for i, x := range trials {
		statements += fmt.Sprintf("%s,instance of,Additive\n%s,instance of,Additive\n%s,instance of,Defect\n", x.cause, x.bystander, x.defect)
		if i%3 == 0 {
			statements += x.cause + ",causes," + x.defect + "\n"
		} else {
			lacked = append(lacked, x)
		}
	}
	c := TrainConfig{KB: kbtest.Open(t, statements), Threads: 1}
	file, facts, err := enriched(t.Context(), trialDocuments(trials), c)
	if err != nil {
		t.Fatal(err)
	}
	checkTrials(t, lacked, facts)
	r := must(decodeModel(file)).Report()
	if r.Coverage < 0.2 || r.Coverage > 0.6 || r.Losses.Lost() != 1 || !strings.HasPrefix(r.Losses.Stages[0].Examples[0], "unheardofazine") {
		t.Errorf("the KB has a third of the facts, and one that no page names; got %+v", r)
	}
	c.Threads = 3
	if again, _, err := enriched(t.Context(), trialDocuments(trials), c); err != nil || !bytes.Equal(file, again) {
		t.Errorf("one thread and three give different models, or error %v", err)
	}
	examples := must(parallel.Collect(Examples(t.Context(), parallel.Values(trialDocuments(trials)), c)))
	if !slices.ContainsFunc(examples, func(e Example) bool { return e.Subject == trials[0].cause && slices.Contains(e.Labels, "causes") }) {
		t.Errorf("none of %d examples labels the first trial", len(examples))
	}
}

func trialModel(t *testing.T, encoder string) *Model {
	t.Helper()
	var file bytes.Buffer
	for _, x := range inventedTrials(2, 120) {
		at := func(word string) (spans []fact.Span) {
			for _, i := range slices.Compact([]int{strings.Index(x.text, word), strings.LastIndex(x.text, word)}) {
				spans = append(spans, fact.Span{i, i + len(word)})
			}
			return spans
		}
		file.Write(append(must(json.Marshal(gold.Document{Title: strings.Split(x.text, ".")[0], Text: x.text, Checked: []string{"causes"},
			Facts:    []gold.Fact{{Property: "causes", Subject: at(x.cause), Object: at(x.defect)}},
			Entities: []gold.Entity{{Type: "Additive", Spans: at(x.cause)}, {Type: "Additive", Spans: at(x.bystander)}, {Type: "Defect", Spans: at(x.defect)}},
		})), '\n'))
	}
	return must(Train(t.Context(), nil, TrainConfig{Encoder: encoder, Gold: []string{testenv.File(t, "gold.jsonl", file.String())}}))
}

func TestGoldTeachesEntitiesThatItNeverNamed(t *testing.T) {
	t.Run("fast", func(t *testing.T) { checkTrialModel(t, trialModel(t, FastName)) })
	t.Run("an encoder of one's own", func(t *testing.T) { checkTrialModel(t, trialModel(t, berttest.Folder(t))) })
}

func checkTrialModel(t *testing.T, m *Model) {
	t.Helper()
	e := must(NewExtractor(Config{Model: m, Explain: true}))
	trials := inventedTrials(3, 40)
	checkTrials(t, trials, must(e.Extract(t.Context(), trialDocuments(trials)...)))

	words := rapid.SampledFrom(strings.Split("belcorazine|dunfenosis|caused|by|(|)|BCA|.|\n\n|é|1990|-|They developed|", "|"))
	e = e.With(fact.Filter{}, false)
	testenv.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 0, 60).Draw(rt, "words"), " ")
		for _, f := range must(e.Text(t.Context(), text)) {
			for _, e := range f.Evidence {
				for _, s := range append(e.Context, fact.Passage{Text: e.Sentence, Span: e.SentenceSpan}) {
					if string([]rune(text)[s.Span[0]:s.Span[1]]) != s.Text {
						rt.Fatalf("%v is not in the text", s)
					}
				}
			}
		}
	})
}
