package export

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/amount"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/review"
	"github.com/factmill/factmill/internal/stream/spill"
)

// unreviewedConfidence is the least at which a fact goes to Wikidata with nobody's word for it.
const unreviewedConfidence = 0.9

// sensitiveProperties can harm a living person.
var sensitiveProperties = []string{
	"P140", "P611", "P1142", "P1387", // religion, religious order, political ideology and alignment
	"P172", "P3716", // ethnic group, caste
	"P1050", "P2176", "P1853", "P509", "P1196", // medical condition, treatment, blood type, cause and manner of death
	"P91", "P21", "P451", // sexual orientation, sex or gender, unmarried partner
	"P1399", "P1595", "P1596", "P2632", "P8031", "P8032", // convicted of, charge, penalty, place of detention, perpetrator, victim
}

// Text does not say which calendar it uses.
const (
	firstGregorianYear = 1583 // Wikipedia and Wikidata give earlier dates in the Julian calendar.
	firstBritishYear   = 1753 // Until then English sources give days in either.
	lastJulianYear     = 1923 // Greece was the last to leave it.
)

// julianMarks are how a sentence says that it gives a Julian date, or both.
var julianMarks = [...]string{"O.S.", "O. S.", "Old Style", "old style", "Julian calendar"}

// wikis gives the Wikidata item of each Wikipedia in English.
var wikis = map[string]string{"en.wikipedia.org": "Q328", "simple.wikipedia.org": "Q200183"}

// writeQuickStatements writes version 1 commands. The only text in them is URLs, which are escaped: the format has no escapes.
func writeQuickStatements(j *job, w io.Writer) error {
	dated := spill.New("", sortMemory)
	defer dated.Close() //nolint:errcheck // A nameless temporary file.
	for f, err := range j.kept(j.unfitForWikidata) {
		if err != nil {
			return err
		}
		slot := string(f.Subject) + "\t" + f.Property + "\t"
		if d, ok := objectOf(&f).date(); ok {
			err = dated.Add([]byte(slot + d.String() + "\n" + slot + wikidataTime(d) + wikidataQualifiers(&f) + reference(&f)))
		} else {
			err = j.writeCommand(w, slot+wikidataValue(&f)+wikidataQualifiers(&f)+reference(&f))
		}
		if err != nil {
			return err
		}
	}
	return j.writeFinestDates(w, dated)
}

// writeFinestDates leaves out 1967 where there is 1967-05, which sorts next. QuickStatements would add them as two values.
func (j *job) writeFinestDates(w io.Writer, dated *spill.Sorter) error {
	var heldKey, held string
	for record, err := range dated.Sorted(j.ctx) {
		key, command, _ := strings.Cut(string(record), "\n")
		switch {
		case err != nil, held == "":
		case strings.HasPrefix(key+"-", heldKey+"-"):
			j.report.Written--
			j.leaveOut("with a date that another fact gives more finely")
		default:
			err = j.writeCommand(w, held)
		}
		if err != nil {
			return err
		}
		heldKey, held = key, command
	}
	if held == "" {
		return nil
	}
	return j.writeCommand(w, held)
}

func (j *job) writeCommand(w io.Writer, command string) error {
	if !strings.Contains(command, "\tS") {
		j.report.Unreferenced++
	}
	_, err := io.WriteString(w, command+"\n")
	return err
}

func (j *job) unfitForWikidata(f *fact.Fact, state review.State) string {
	d, isDate := objectOf(f).date()
	known, accepted := f.Status == fact.Known, state.IsAccepted()
	switch {
	case !j.WikidataIDs || !isWikibaseID(string(f.Subject), 'Q') || !isWikibaseID(f.Property, 'P') || !isDate && !objectOf(f).isAmount() && !isWikibaseID(string(f.Object), 'Q'):
		return "without Wikidata ids"
	case f.Unit != "" && (!objectOf(f).isAmount() || amount.ItemOfUnit(f.Unit) == ""):
		return "in a unit with no known item"
	case f.Qualifiers.Ended && !slices.ContainsFunc(datesOf(&f.Qualifiers), func(q datedQualifier) bool { return q.name == "end" }):
		return "ended at an unknown time"
	case f.Status != fact.New && !accepted && (!known || !slices.Contains(j.Filter.Statuses, fact.Known)):
		return "neither new nor accepted"
	case f.OtherForm:
		return "that the KB has in another form"
	case unfitForTriple(f, state) != "":
		return unfitForTriple(f, state)
	case isDate && calendarUnknown(d, f):
		return "with a date that may be Julian"
	case state != review.Accepted && slices.Contains(sensitiveProperties, f.Property):
		return "too sensitive to go unread"
	case !accepted && f.Inferred:
		return "unreviewed and only inferred"
	case !accepted && f.Confidence < unreviewedConfidence:
		return fmt.Sprint("unreviewed and below confidence ", unreviewedConfidence)
	case !accepted && len(f.Evidence) > 0 && !slices.ContainsFunc(f.Evidence, fromArticle):
		return "from a disambiguation page"
	case (known || !accepted) && reference(f) == "":
		return "with no public reference"
	}
	return ""
}

func fromArticle(e fact.Evidence) bool {
	return !e.Disambiguation && !strings.HasSuffix(e.Document, "(disambiguation)")
}

// calendarUnknown also holds for any old date that Wikidata has, since one in the other calendar would become a second value.
func calendarUnknown(d date.Date, f *fact.Fact) bool {
	if d.Year < firstBritishYear && (f.Status == fact.Known || d.Month != 0 && d.Year >= firstGregorianYear-1) {
		return true
	}
	return d.Year >= firstGregorianYear && d.Year <= lastJulianYear && slices.ContainsFunc(f.Evidence, func(e fact.Evidence) bool {
		return slices.ContainsFunc(julianMarks[:], func(mark string) bool { return strings.Contains(e.Sentence, mark) })
	})
}

func wikidataTime(d date.Date) string {
	precision := 9 + min(d.Month, 1) + min(d.Day, 1) // 9 is a year, 10 a month and 11 a day.
	time := fmt.Sprintf("%+05d-%02d-%02dT00:00:00Z/%d", d.Year, d.Month, d.Day, precision)
	if d.Year < firstGregorianYear {
		return time + "/J"
	}
	return time
}

// reference returns the cells, each after a tab, that cite the first evidence with a public address. They form one
// reference, so there is one S854 (reference URL) at most, and S813 (retrieved) is the date of that address.
func reference(f *fact.Fact) string {
	if f.Inferred { // No source states it.
		return ""
	}
	for _, e := range f.Evidence {
		host, isPublic := publicHost(e.URL)
		_, citesPublic := publicHost(e.Source)
		cells, retrieved := "", e.Retrieved
		switch {
		case !fromArticle(e), !isPublic && !citesPublic:
			continue
		case !isPublic:
		case !strings.HasSuffix(host, ".wikipedia.org"):
			cells, citesPublic = "\tS854\t"+quotedURL(e.URL), false
		default:
			if item, ok := wikis[strings.Replace(host, ".m.", ".", 1)]; ok {
				cells = "\tS143\t" + item
			}
			cells += "\tS4656\t" + quotedURL(e.URL)
		}
		if citesPublic {
			cells, retrieved = cells+"\tS854\t"+quotedURL(e.Source), e.SourceRetrieved
		}
		if day, ok := date.ISO(retrieved); ok {
			cells += "\tS813\t" + wikidataTime(day)
		}
		return cells
	}
	return ""
}

// quotedURL leaves nothing that ends a string, starts a command or, as /* does, starts an edit summary.
func quotedURL(address string) string {
	return `"` + percentEncode(validIRI(address), func(r rune) bool { return r < 0x7f && r != '*' }) + `"`
}
