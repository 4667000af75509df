package corpus

import (
	"archive/zip"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func zipOf(t *testing.T, namesAndContents ...string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		part, err := archive.Create(pair[0])
		if err == nil {
			_, err = io.WriteString(part, pair[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWord(t *testing.T) {
	const body = `<w:document xmlns:w="w"><w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr><w:r><w:t>Ma</w:t></w:r><w:r><w:t>ra was born in </w:t></w:r>
<w:del><w:r><w:t>Esk</w:t></w:r></w:del><w:ins><w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t>Wick</w:t></w:r></w:ins>
<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>1</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:instrText>PAGE</w:instrText><w:t>.</w:t></w:r></w:p>
<w:p><Choice><w:p><w:r><w:t>A</w:t><w:tab/><w:t>box</w:t></w:r></w:p></Choice><Fallback><w:p><w:r><w:t>A box</w:t></w:r></w:p></Fallback></w:p></w:document>`
	expect(t, "a.docx", zipOf(t, "word/footnotes.xml", "<p><r><t>A note.</t></r></p>", "word/document2.xml", body), Options{},
		Document{ID: "a.docx", Text: "Mara was born in Wick.\n\nA box\n\nA note."})
	expectError(t, "a.docx", zipOf(t, "word/document.xml", body[:200]), "a.docx: the Word file is damaged")
	expectError(t, "a.docx", zipOf(t, "word/document.xml", "<p/>"), "has no text")
	expectError(t, "a.docx", zipOf(t, "word/document.xml", strings.Repeat(" ", 17<<20)), "unpacks to over the limit")
	expectError(t, "a", zipOf(t, "a.txt", "Text."), "unpack it")
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Empty")
	err = errors.Join(err, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}),
		book.SetSheetRow("Sheet1", "A1", &[]any{"Cuttings"}), book.SetSheetRow("Sheet1", "B3", &[]any{"Date", "Body"}),
		book.SetSheetRow("Sheet1", "B5", &[]any{time.Date(2019, 5, 2, 9, 0, 0, 0, time.UTC), "Wick is a port."}))
	var file strings.Builder
	if err := errors.Join(err, book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	expect(t, "a.xlsx", file.String(), Options{TextColumn: "body"}, Document{ID: "a.xlsx:Sheet1:5", Date: "2019-05-02", Text: "Wick is a port."})
	expectError(t, "a.xlsx", file.String(), `a.xlsx: the table has no column "text"`)
}
