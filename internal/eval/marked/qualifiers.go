package marked

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/factmill/factmill/internal/eval/gold"
)

// qualify adds one qualifier to a fact: "ended", "start=d" for the words of a letter, or "start=2019" for a value.
// "is" gives the value of the object: "is=2019-03", "is=5e6,USD". It returns the letter that it used, if any.
func qualify(f *gold.Fact, word string, mentions spans) (letter rune, err error) {
	name, value, _ := strings.Cut(word, "=")
	q := &f.Qualifiers
	q.Ended = q.Ended || name == "end"
	property, known := gold.QualifierProperties[name]
	if known && len(value) == 1 && mentions[rune(value[0])] != nil {
		f.QualifierSpans = append(f.QualifierSpans, gold.QualifierSpan{Property: property, Value: mentions[rune(value[0])]})
		return rune(value[0]), nil
	}
	field := map[string]*string{"start": &q.Start, "end": &q.End, "time": &q.Time}[name]
	number, unit, isAmount := strings.Cut(value, ",")
	switch {
	case word == "ended", word == "lasting":
		q.Ended = word == "ended"
	case field != nil && len(value) > 1:
		*field = value
	case name == "share":
		q.Share, err = strconv.ParseFloat(value, 64)
	case name == "is" && isAmount:
		f.Unit = unit
		f.Value, err = strconv.ParseFloat(number, 64)
	case name == "is":
		f.Value = value
	default:
		err = fmt.Errorf("%q is no qualifier, or names a letter that is not marked", word)
	}
	return 0, err
}
