package node

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
)

var typeOf = map[string]fact.Type{"p": fact.Person, "o": fact.Organisation, "l": fact.Place, "x": fact.Other}

// about makes a fact of a document from "type:label", or "type:label:first year", or "type:label:first year:title".
func about(document int, spec string) fact.Fact {
	field := append(strings.Split(spec, ":"), "", "")
	f := fact.Fact{SubjectLabel: field[1], SubjectType: typeOf[field[0]], SubjectKey: fmt.Sprint("key", document), Property: "P19", Object: "Q1", Confidence: 0.9,
		Evidence: []fact.Evidence{{Document: fmt.Sprint(document), Title: field[3]}}}
	if field[2] != "" {
		f.Property, f.Object, f.ObjectType = "P569", fact.ID(field[2]), fact.Date
	}
	if field[2] != "" && f.SubjectType != fact.Person {
		f.Property = "P571"
	}
	return f
}

func assigned(t rapid.TB, facts []fact.Fact, memory int) []fact.Fact {
	t.Helper()
	got, err := parallel.Collect(assign(context.Background(), parallel.Values(facts), "", memory))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// runs lists the names of a run. "=" joins those of one entity, and "|" parts entities.
var runs = []string{
	"l:US = l:the United States = o:U.S. = x:American | x:French = l:France | l:Niger | x:Nigerian",
	"o:GM = o:General Motors = o:General Motors Corp. = x:general Motors | l:Greater Manchester",
	"o:GM | o:General Motors | o:General Mills",
	"o:BBC = o:British Broadcasting Corporation | o:Bridge Bancorp, Inc.",
	"o:FBI = o:Federal Bureau of Investigation | o:Fbi Records",
	"o:IRGC = o:Islamic Revolutionary Guard Corps = o:Islamic Revolutionary Guards Corps",
	"x:Labour = x:Labor = o:Labour = o:Labour Party | x:Delta | o:Delta Airlines",
	"p:Dmitry Orlov = p:Dmitri Orlov = p:Dmitriy Orlov = p:Orlov | p:Roberto Diaz | p:Roberta Diaz | p:Daniel Day | p:Danielle Day",
	"o:NLD = o:National League for Democracy party | o:MBA | o:MV Bow Asir",
	"o:Acme::Acme, Zenith merge = o:Acme::Acme (ACME) = o:Acme::Acme | l:Delaware | o:Delaware corporation",
	"o:Zenith:1975 = o:Zenith:1981 | o:Zenith:1890",
	"o:Gem | o:Global Energy Monitor",
	"o:Ford = o:Ford Motor Co. = o:Ford Motor Company = p:Ford",
	"p:Ford | p:Henry Ford | o:Ford Inc.",
	"p:Walt Disney | o:The Walt Disney Company",
	"o:Acme = o:Acme Inc. = x:ACME S.A. | o:Acme Bank",
	"p:Bernie Ebbers = p:Bernard Ebbers = p:Bernard J. Ebbers = p:B. Ebbers = p:Mr. Ebbers | p:Mrs. Ebbers",
	"p:Chris Lee | p:Christopher Lee | p:Christine Lee | p:Lee | p:Lee",
	"p:George Bush | p:George W. Bush | p:George H. Bush",
	"p:Martin King | p:Martin King Jr.",
	"p:Kim Jong-il = p:Kim Jong Il | p:Recep Erdoğan = p:Recep Erdogan",
	"p:Jordan | l:Jordan = x:Jordanian",
	"p:Hunter | p:Robert Hunter | p:Hunter Biden",
	"o:the Company | o:Company | o:the Swedish firm | o:the Swedish firm | x:C | x:C++",
	"p:John Smith:1580 = p:John Smith:1581 | p:John Smith:1938-09-13 | p:John Smith = p:John Smith | p:J. Smith",
	"p:Ann Lee::Ann Lee (poet) = p:Ann Lee::Ann Lee (poet) | p:Ann Lee::Ann Lee (judge) | p:Ann Lee::Ann Lee",
	"p:Ann Lee:1950:Ann Lee (poet) = p:Ann Lee:1950:Ann Lee (writer) = p:Ann Lee::Poets (list)",
	"l:Paris::Paris, Texas | l:Paris::Paris",
	"p:Bill Gates:1955 | p:William Gates:1925",
}

func TestVariantsJoinAndNamesakesPart(t *testing.T) {
	for _, run := range runs {
		var facts []fact.Fact
		var entities []int
		for entity, variants := range strings.Split(run, " | ") {
			for spec := range strings.SplitSeq(variants, " = ") {
				facts, entities = append(facts, about(len(facts), spec)), append(entities, entity)
			}
		}
		got := assigned(t, facts, sortMemory)
		for i, a := range got {
			for k, b := range got[:i] {
				if joined := a.SubjectNode == b.SubjectNode; joined != (entities[i] == entities[k]) {
					t.Errorf("%s: names %d and %d joined: %v", run, k+1, i+1, joined)
				}
			}
		}
	}
}

func TestNeitherOrderNorSpillingChangesANode(t *testing.T) {
	specs := strings.Split(strings.ReplaceAll(strings.Join(runs, " | "), " = ", " | "), " | ")
	rapid.Check(t, func(t *rapid.T) {
		var facts []fact.Fact
		for _, spec := range rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(specs), rapid.StringMatching(`[polx]:[A-Ca-c .\x00é]{0,6}`)), 1, 60).Draw(t, "names") {
			facts = append(facts, about(rapid.IntRange(0, 20).Draw(t, "document"), spec))
		}
		want := assigned(t, facts, sortMemory)
		slices.Reverse(facts)
		got := assigned(t, facts, 512)
		slices.Reverse(got)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAFactOfTwoNamesakesComesOnceForEach(t *testing.T) {
	shared := about(0, "p:John Smith")
	shared.Evidence = []fact.Evidence{{Document: "1"}, {Document: "2"}, {Document: "1", Sentence: "Again."}}
	got := assigned(t, []fact.Fact{shared, about(1, "p:John Smith:1580"), about(2, "p:John Smith:1938")}, sortMemory)
	if len(got) != 4 {
		t.Fatalf("got %v", got)
	}
	if len(got[0].Evidence) == 1 {
		got[0], got[1] = got[1], got[0]
	}
	for i, sentences := range []int{2, 1} {
		if got[i].Key() != shared.Key() || got[i].SubjectNode != got[i+2].SubjectNode || len(got[i].Evidence) != sentences {
			t.Errorf("got %v for the namesake of %v", got[i], got[i+2])
		}
	}
}

func TestPronounsAndLinkedSidesHaveNoNode(t *testing.T) {
	for label, want := range map[string]bool{"He": false, "I": false, "us": false, "US": true, "WHO": true} {
		f := assigned(t, []fact.Fact{about(0, "x:"+label)}, sortMemory)[0]
		if (f.SubjectNode != "") != want || (Of(f.Sides()[0]) != "") != want || f.ObjectNode != "" {
			t.Errorf("%s: got %+v", label, f)
		}
	}
}

func TestAnErrorComesBeforeAnyFact(t *testing.T) {
	broken := errors.New("broken")
	facts := func(yield func(fact.Fact, error) bool) {
		_ = yield(about(0, "p:Ann Lee"), nil) && yield(fact.Fact{}, broken)
	}
	for _, err := range Assign(t.Context(), facts, "") {
		if !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
	}
}

func TestPreference(t *testing.T) {
	for _, best := range []string{"l:United States|l:the United States|l:United States of America|x:American", "p:Joe Biden|p:Biden|x:Mr Joe Biden"} {
		rank := func(spec string) int { return Preference(new(about(0, spec)).Sides()[0]) }
		specs := strings.Split(best, "|")
		for _, other := range specs[1:] {
			if rank(other) >= rank(specs[0]) {
				t.Errorf("%s is preferred to %s", other, specs[0])
			}
		}
	}
}
