package factmill

import (
	"testing"

	"github.com/factmill/factmill/fact"
)

func TestLabelsAreMendedAndEvidenceIsAsWritten(t *testing.T) {
	const sentence = "Zo&euml; Weller 🎨 was born in Copen-\n\n7\n\n\fhagen."
	const text = "<h1>Ünï</h1><p>" + sentence + "[1]</p>"
	facts := birthplaces(t, Config{}, Document{Text: text})
	want := birthplaces(t, Config{}, Document{Text: "Zoë Weller was born in Copenhagen."})[0]
	if len(facts) != 1 || facts[0].SubjectLabel != "Zoë Weller" || facts[0].ObjectLabel != "Copenhagen" || facts[0].SubjectKey != want.SubjectKey {
		t.Fatalf("got %+v, want %+v", facts, want)
	}
	e := facts[0].Evidence[0]
	in := func(s fact.Span) string { return string([]rune(text)[s[0]:s[1]]) }
	if e.Sentence != sentence || in(e.SentenceSpan) != sentence || in(e.SubjectSpan) != "Zo&euml; Weller" || in(e.ObjectSpan) != "Copen-\n\n7\n\n\fhagen" {
		t.Errorf("got %+v", e)
	}
}
