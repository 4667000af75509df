package factmill

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/kb"
)

// people returns a KB and pages in which everyone speaks the language of their nationality, though no page says so.
// The last of each country are in the KB only by name.
func people(t *testing.T) (*kb.KB, []Document) {
	rows, names := "subject,property,object\n", "id,label,aliases\n"
	var docs []Document
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (word string) {
		for range 3 {
			word += string("bdgklmnrstv"[random.IntN(11)]) + string("aeiou"[random.IntN(5)])
		}
		return strings.ToUpper(word[:1]) + word[1:]
	}
	for _, c := range [][2]string{{"France", "French"}, {"Germany", "German"}, {"Italy", "Italian"}, {"Poland", "Polish"}} {
		names += fmt.Sprintf("%s,%[1]s,%s\n%[2]s,%[2]s,\n", c[0], c[1])
		for i := range 60 {
			name, town, guild := "Anna "+word(), word(), word()+" Guild"
			docs = append(docs, Document{Title: name, Text: fmt.Sprintf("%s is a %s chemist. She was born in %s. She %s the %s.", name, c[1], town, [...]string{"joined", "visited"}[i%2], guild)})
			rows += fmt.Sprintf("%s,kind,person\n%s,kind,town\n%s,kind,guild\n", name, town, guild)
			if i < 50 {
				rows += fmt.Sprintf("%s,country of citizenship,%s\n%[1]s,\"languages spoken, written or signed\",%[3]s\n%[1]s,place of birth,%[4]s\n%[1]s,guild,%[5]s\n", name, c[0], c[1], town, guild)
			}
		}
	}
	return kbtest.Open(t, rows, names), docs
}

func enrichedBy(t *testing.T, docs []Document, c TrainConfig, filter fact.Filter) map[string][]Fact {
	t.Helper()
	_, facts, err := Enrich(t.Context(), parallel.Values(docs), c, &filter)
	byProperty := map[string][]Fact{}
	for _, f := range must(parallel.Collect(must(facts, err))) {
		byProperty[f.Property] = append(byProperty[f.Property], f)
	}
	return byProperty
}

func TestAGuessIsOnlyInferred(t *testing.T) {
	k, docs := people(t)
	const language = "languages spoken, written or signed"
	filter := fact.Filter{MinConfidence: 0.5, Statuses: []fact.Status{fact.New}}
	stated := enrichedBy(t, docs, TrainConfig{KB: k}, filter)
	if len(stated["place of birth"]) != 40 || len(stated["country of citizenship"]) != 40 || len(stated[language]) != 0 {
		t.Errorf("of 40: %d birthplaces, %d citizenships and %d languages", len(stated["place of birth"]), len(stated["country of citizenship"]), len(stated[language]))
	}
	filter.Inferred = true
	all := enrichedBy(t, docs, TrainConfig{KB: k}, filter)
	if len(all[language]) < 35 || slices.ContainsFunc(all[language], func(f Fact) bool { return !f.Inferred }) {
		t.Errorf("the languages are %+v", all[language])
	}
	if !reflect.DeepEqual(all["place of birth"], stated["place of birth"]) {
		t.Error("asking for inferred facts changed the stated ones")
	}
}

func TestReviewsTeachWhatIsStated(t *testing.T) {
	k, docs := people(t)
	c := TrainConfig{KB: k}
	joined := func(f Fact) bool { return strings.Contains(f.Evidence[0].Sentence, "joined") }
	// The KB agrees with both kinds of sentence, so only reviews can tell them apart.
	counts := func() (joins, visits int) {
		for _, f := range enrichedBy(t, docs, c, fact.Filter{MinConfidence: 0.5, Statuses: []fact.Status{fact.New}})["guild"] {
			if joined(f) {
				joins++
			} else {
				visits++
			}
		}
		return joins, visits
	}
	_, before := counts()
	for i, f := range enrichedBy(t, docs, c, fact.Filter{Statuses: []fact.Status{fact.Known}})["guild"] {
		if i%4 == 0 {
			c.Reviews = append(c.Reviews, Review{Fact: f, Accepted: joined(f)})
		}
	}
	if joins, visits := counts(); before < 10 || visits > 0 || joins < 18 {
		t.Errorf("of 20 each: %d visits before; %d visits and %d joins after", before, visits, joins)
	}
}

func TestOtherSentencesLeaveAConfidenceAlone(t *testing.T) {
	const plain = "Helen Carter was born in Boston."
	e := must(NewExtractor(Config{}))
	confidence := func(text string) float64 {
		facts := must(e.Text(t.Context(), text))
		return facts[slices.IndexFunc(facts, func(f Fact) bool { return f.Property == "P19" && f.ObjectLabel == "Boston" })].Confidence
	}
	alone, among := confidence(plain), confidence(plain+" She grew up in Denver and lived in Paris. Her brother was born in Salem. She died in Rome.")
	if among < alone-0.02 {
		t.Errorf("%v alone, and %v among other sentences", alone, among)
	}
}

func TestAPropertyKeepsToItsTypes(t *testing.T) {
	facts := must(must(NewExtractor(Config{})).Text(t.Context(), "Norvane Systems Inc. was born in Leeds. Helen Carter was born in Boston."))
	var born []string
	for _, f := range facts {
		if f.Property == "P19" {
			born = append(born, f.SubjectLabel)
		}
	}
	if !slices.Equal(born, []string{"Helen Carter"}) {
		t.Errorf("%q have a place of birth", born)
	}
}

func TestInferringChangesNoStatedFact(t *testing.T) {
	extract := func(inferred bool) []Fact {
		e := must(NewExtractor(Config{Model: must(LoadModel(FastName)), Filter: &fact.Filter{MinConfidence: 0.5, Inferred: inferred}}))
		facts := must(e.Extract(t.Context(), examplePages()...))
		for i := range facts { // A node is of all the facts of a run.
			facts[i].SubjectNode, facts[i].ObjectNode = "", ""
		}
		return facts
	}
	stated, all := extract(false), extract(true)
	if kept := slices.DeleteFunc(slices.Clone(all), func(f Fact) bool { return f.Inferred }); len(kept) == len(all) || !reflect.DeepEqual(kept, stated) {
		t.Errorf("%d facts are stated; with inferring, %d of %d are, or they differ", len(stated), len(kept), len(all))
	}
}
