package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/nlp"
)

// pdfOf writes a PDF with a page for each stream of drawing commands.
func pdfOf(pages ...string) string {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}, ""
	for _, page := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(page), page))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	file, table := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(objects)+1, len(file))
}

func typeset(size, x, y int, lines ...string) string {
	return fmt.Sprintf("BT /F %d Tf %d TL %d %d Td (%s) Tj ET\n", size, size*6/5, x, y, strings.Join(lines, ") Tj T* ("))
}

const drawing = "9 9 99 99 re f"

func TestPDF(t *testing.T) {
	furniture := func(number string) string {
		return typeset(8, 50, 780, "Harbour Review "+number) + typeset(10, 300, 20, number)
	}
	inFolder(t, "a.pdf", pdfOf(
		furniture("1")+typeset(16, 50, 740, "The History of the Harbour")+
			typeset(10, 50, 700, `The \256rst pier was built by a manu-`, "facturer of rope, the German-", "born engineer and painter Mara")+
			typeset(10, 320, 700, "Holt, who was born in Leeds) Tj /F 6 Tf 4 Ts (1) Tj /F 10 Tf 0 Ts ( and", "who later lived at the edge of"),
		furniture("2")+typeset(10, 50, 700, "Wick until the end of her life.")+typeset(10, 50, 660, "Boats", "Nets"),
		drawing))
	warnings := ""
	docs, _, err := readAll(Options{Warn: func(err error) { warnings += err.Error() }}, "a.pdf")
	const want = "The History of the Harbour\n\nThe first pier was built by a manufacturer of rope, the German-born engineer and painter Mara Holt, " +
		"who was born in Leeds and who later lived at the edge of Wick until the end of her life.\n\nBoats\n\nNets"
	if err != nil || docs[0].Text != want || !strings.Contains(warnings, "a.pdf: 1 of the PDF's 3 pages, from page 3, have no text") {
		t.Fatalf("got %+v, %q, %v", docs, warnings, err)
	}
	var copied Document
	record, _ := docs[0].MarshalJSON()
	if err := copied.UnmarshalJSON(record); err != nil || !slices.Equal(copied.PageStarts, docs[0].PageStarts) {
		t.Errorf("%s gave %v, %v", record, copied.PageStarts, err)
	}
	for object, page := range map[string]int{"Leeds": 1, "edge of": 1, "Wick": 2, "Nets": 2} {
		e := copied.Provenance(nlp.Span{}, int32(strings.Index(want, object)+len(object)))
		if e.Page != page || e.Document != "a.pdf" {
			t.Errorf("%s is on page %d of %s, want page %d", object, e.Page, e.Document, page)
		}
	}
}

func TestBadPDFsDoNotStopAFolder(t *testing.T) {
	whole := pdfOf(typeset(10, 50, 700, "Wick is a port."))
	inFolder(t, "d/a.pdf", whole[:40], "d/b.pdf", pdfOf(drawing), "d/c", whole, "d/d.pdf", "")
	docs, skipped, err := readAll(Options{}, "d")
	if err != nil || !slices.Equal(ids(docs), []string{"d/c"}) {
		t.Errorf("got %q, %v", ids(docs), err)
	}
	for _, want := range []string{"d/a.pdf: the PDF is damaged", "d/b.pdf: the PDF has no text", "d/d.pdf: the PDF is damaged"} {
		if !strings.Contains(skipped, want) {
			t.Errorf("%q lacks %q", skipped, want)
		}
	}
}
