package fact

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

func jsonLines(t rapid.TB, facts ...Fact) string {
	var out strings.Builder
	if err := Write(&out, parallel.Values(facts)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheRecordIsAsDocumented(t *testing.T) {
	got := jsonLines(t, Fact{
		Subject: "Q1", SubjectLabel: "Zoë", SubjectType: Person, Property: "P108", PropertyLabel: "employer",
		ObjectLabel: "B&Q", ObjectType: Organisation, ObjectKey: "organisation:1f", Confidence: 0.97, Status: Unlinked,
		Evidence: []Evidence{{Document: "d", Sentence: "Zoë joined B&Q.", SentenceSpan: Span{0, 15}, SubjectSpan: Span{0, 3}, ObjectSpan: Span{11, 14}}},
	})
	want := `{"subject":"Q1","subject_label":"Zoë","subject_type":"person","property":"P108","property_label":"employer",` +
		`"object":null,"object_label":"B&Q","object_type":"organisation","object_key":"organisation:1f","confidence":0.97,"status":"unlinked",` +
		`"evidence":[{"document":"d","sentence":"Zoë joined B&Q.","sentence_span":[0,15],"subject_span":[0,3],"object_span":[11,14]}]}` + "\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestFactsAreReadAsTheyWereWritten(outer *testing.T) {
	name := rapid.StringN(1, 20, -1)
	testenv.Check(outer, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Fact {
			return Fact{
				Subject: ID(rapid.String().Draw(t, "subject")), SubjectLabel: name.Draw(t, "subject label"), Property: name.Draw(t, "property"),
				Object: ID(rapid.String().Draw(t, "object")), ObjectLabel: name.Draw(t, "object label"), Approximate: rapid.Bool().Draw(t, "approximate"),
				Confidence: rapid.Float64Range(0, 1).Draw(t, "confidence"),
				Evidence:   []Evidence{{Sentence: rapid.String().Draw(t, "sentence"), ObjectSpan: rapid.Make[Span]().Draw(t, "span")}},
			}
		}), 1, 3).Draw(t, "facts")
		got, err := parallel.Collect(Read(testenv.File(outer, "facts.jsonl", jsonLines(t, want...))))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v and error %v, want %v", got, err, want)
		}
	})
}

func TestABadLineIsNamed(t *testing.T) {
	const good = `{"subject":"a","property":"p","object":"b"}` + "\n"
	for line, want := range map[string]string{
		`{"text":"A document."}`: "not a fact",
		`{"subject":"a","property":"p","object":"b","confidence":97}`: "between 0 and 1",
		`{"subject":"a",`: "",
	} {
		_, err := parallel.Collect(Read(testenv.File(t, "facts.jsonl", good+line)))
		if err == nil || !strings.Contains(err.Error(), "facts.jsonl:2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want facts.jsonl:2 and %q", line, err, want)
		}
	}
}

func TestWriteReturnsTheErrorOfItsStream(t *testing.T) {
	var out strings.Builder
	want := errors.New("cut short")
	if err := Write(&out, func(yield func(Fact, error) bool) { yield(Fact{}, want) }); !errors.Is(err, want) || out.Len() > 0 {
		t.Errorf("wrote %q with error %v", out.String(), err)
	}
}

func TestFilter(t *testing.T) {
	f := &Fact{Property: "P19", PropertyLabel: "place of birth", Confidence: 0.8, Status: New}
	for _, c := range []struct {
		filter Filter
		want   bool
	}{
		{Filter{}, true},
		{Filter{MinConfidence: 0.8}, true},
		{Filter{MinConfidence: 0.81}, false},
		{Filter{Properties: []string{"P20", "p19"}}, true},
		{Filter{Properties: []string{"Place of Birth"}}, true},
		{Filter{Properties: []string{"P1"}}, false},
		{Filter{Statuses: []Status{Known, New}}, true},
		{Filter{Statuses: []Status{Known}, Properties: []string{"P19"}}, false},
	} {
		if got := c.filter.Keeps(f); got != c.want {
			t.Errorf("%+v: got %v", c.filter, got)
		}
	}
}
