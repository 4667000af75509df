package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/factmill/factmill/internal/bioc"
	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/schema"
)

// headBytes is how much of a file decides its format.
const headBytes = 4096

// A splitFunc cuts a file of one format into tasks.
type splitFunc func(*stream) error

// detect chooses a file's format. Its first bytes count for more than its
// extension, since WikiExtractor's files and standard input have none.
func detect(path string, head []byte) (splitFunc, error) {
	start, sniffed := bytes.TrimSpace(head), input.Sniff(head)
	ext, root, articles := extension(path), rootElement(start), bioc.Detect(start)
	switch {
	case sniffed == ".pdf", ext == ".pdf":
		return splitPDF, nil
	case sniffed == ".zip", sniffed != ".doc" && (ext == ".docx" || ext == ".xlsx"):
		return splitOffice, nil
	case sniffed != "":
		return nil, cmp.Or(refuseKind(sniffed), errBinary)
	case len(start) == 0:
		return splitText, nil
	case ext == ".csv", ext == ".tsv":
		return splitCSV, nil
	case startsMailbox(head), ext == ".mbox":
		return splitMailbox, nil
	case ext == ".eml", isMail(start):
		return splitMail, nil
	case articles != nil:
		return splitArticles(articles), nil
	case schema.Detect(start):
		return splitExamples, nil
	case opensWith(start, "<doc "):
		return splitExtracted, nil
	case isIndexOrder(start):
		return splitCirrus, nil
	case root == "mediawiki", root == "page" && bytes.Contains(start, []byte("<revision>")):
		return splitDump, nil
	case isCoNLLU(start), ext == ".conllu", ext == ".conll":
		return splitCoNLLU, nil
	case ext == ".md", ext == ".markdown":
		return splitMarkdown, nil
	case slices.Contains(htmlRoots, root), ext == ".html", ext == ".htm", ext == ".xhtml":
		return splitHTML, nil
	case ext == ".xml", opensWith(start, "<?xml"):
		return nil, errOtherXML
	case ext == ".wiki", ext == ".wikitext", ext == ".mediawiki":
		return splitWikitext, nil
	case opensWith(start, "{", `"`), ext != ".txt" && hasRecordLine(start), opensWith(start, "[", "{", `"`), ext == ".jsonl", ext == ".ndjson", ext == ".json":
		if input.IsJSONLines(start) {
			return splitJSONLines, nil
		}
		return splitJSONValues(start[0] == '['), nil
	}
	return splitText, nil
}

var errBinary = errors.New("this is binary data, or UTF-16 with no byte order mark; convert it to UTF-8 text first")

var errOtherXML = errors.New("XML that is not a MediaWiki dump or BioC is not read as documents; " +
	"convert it to text first: xmllint --xpath 'string(/)' FILE")

// htmlRoots are the elements that a page or a fragment of HTML starts with.
var htmlRoots = []string{"html", "head", "body", "meta", "title", "main", "article", "section", "div", "h1", "p"}

// rootElement is the name of the element that markup starts with, in lower case, or "".
func rootElement(start []byte) string {
	if !opensWith(start, "<") {
		return ""
	}
	for tokens := html.NewTokenizer(bytes.NewReader(start)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return ""
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			return string(name)
		case html.DoctypeToken:
			name, _, _ := strings.Cut(string(tokens.Text()), " ")
			return strings.ToLower(name)
		}
	}
}

// hasRecordLine finds JSON Lines under a heading or in a code fence, so that the
// stray line is named and the records are not taken for prose.
func hasRecordLine(start []byte) bool {
	for line := range bytes.Lines(start) {
		if opensWith(line, "{", `"`) && bytes.Contains(line, []byte(`"text":`)) {
			return true
		}
	}
	return false
}

// opensWith reports whether data starts with the tokens, with any space between them.
func opensWith(data []byte, tokens ...string) bool {
	for _, token := range tokens {
		var found bool
		data, found = bytes.CutPrefix(bytes.TrimSpace(data), []byte(token))
		if !found {
			return false
		}
	}
	return true
}

// extension is the path's extension in lower case, under that of its compression.
func extension(path string) string { return strings.ToLower(filepath.Ext(input.Stem(path))) }
