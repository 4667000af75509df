package sample

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
)

func TestCachedParse(t *testing.T) {
	parser := nlp.English().NewParser()
	testenv.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(strings.Fields("Ann Lee was taught by the children of Łódź .")), rapid.String()), 1, 30)
		doc := parser.Parse("It " + strings.Join(words.Draw(t, "words"), " "))
		data := AppendParse(nil, doc)
		if again, err := new(ParseReader).Read(doc.Text, data); err != nil || !reflect.DeepEqual(again, doc) {
			t.Fatalf("%v: %v", err, again)
		}
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		if _, err := new(ParseReader).Read(doc.Text, data[:at]); err == nil {
			t.Fatal("read a truncated parse")
		}
		data[at] = rapid.Byte().Draw(t, "damage")
		if damaged, err := new(ParseReader).Read(doc.Text, data); err == nil {
			_ = nlp.WriteCoNLLU(new(bytes.Buffer), "", damaged) // must not panic
		}
	})
}
