package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/stream/parallel"
)

// inFolder writes files, given as names and contents in turn, to a new working folder.
func inFolder(t testing.TB, namesAndContents ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for pair := range slices.Chunk(namesAndContents, 2) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(pair[0]), 0o755), os.WriteFile(pair[0], []byte(pair[1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// readAll returns the documents, and what was skipped, one message to a line.
func readAll(opts Options, paths ...string) (docs []Document, skipped string, err error) {
	opts.Skipped = func(err error) { skipped += filepath.ToSlash(err.Error()) + "\n" }
	docs, err = parallel.Collect(Read(context.Background(), paths, opts))
	return docs, skipped, err
}

// expect checks that a file gives these documents and nothing else.
func expect(t *testing.T, name, content string, opts Options, want ...Document) {
	t.Helper()
	inFolder(t, name, content)
	if got, skipped, err := readAll(opts, name); err != nil || skipped != "" || !reflect.DeepEqual(got, want) {
		t.Errorf("%s holding %q:\n got %+v, skipped %q, error %v\nwant %+v", name, content, got, skipped, err, want)
	}
}

func expectError(t *testing.T, name, content, want string) {
	t.Helper()
	inFolder(t, name, content)
	if _, _, err := readAll(Options{}, name); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s holding %.80q: got %v, want %q", name, content, err, want)
	}
}

func ids(docs []Document) []string {
	var ids []string
	for _, doc := range docs {
		ids = append(ids, doc.ID)
	}
	return ids
}

func hashOf(text string) string {
	doc := Document{Text: text}
	doc.SetDefaultID()
	return doc.ID
}

func TestFoldersAndDefaultIDs(t *testing.T) {
	inFolder(t, "d/b.txt", "B.", "d/a/one.jsonl", `{"text":"A."}`, "d/c.jsonl", `{"text":"C."}`+"\n"+`{"text":"D.","title":"T"}`,
		"d/.git/x", "hidden", "d/empty.txt", " \n", "d/p.pdf", "%PDF-1.7", "d/old.txt", "ok\ncaf\xe9")
	docs, skipped, err := readAll(Options{Stdin: strings.NewReader("E.")}, "d", "-")
	if want := []string{"d/a/one.jsonl", "d/b.txt", hashOf("C."), "T", hashOf("E.")}; err != nil || !slices.Equal(ids(docs), want) {
		t.Errorf("got %q and %v, want %q", ids(docs), err, want)
	}
	if !strings.Contains(skipped, "d/old.txt: line 2: the text is not UTF-8") || !strings.Contains(skipped, "d/p.pdf: the PDF is damaged") {
		t.Errorf("skipped %q", skipped)
	}
	if _, err := parallel.Collect(Read(t.Context(), []string{"d"}, Options{})); err == nil {
		t.Error("with nobody to tell, a skipped file must be an error")
	}
}

func TestMissingPathIsFoundBeforeAnyDocument(t *testing.T) {
	inFolder(t, "a.txt", "A.")
	for _, err := range Read(t.Context(), []string{"a.txt", "b.txt"}, Options{}) {
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
}

func TestUnreadKindsAreNamed(t *testing.T) {
	expectError(t, "a.RTF", "text", "a.RTF: an RTF file is not read as documents; convert it to text first: pandoc")
	expectError(t, "download", "%!PS-Adobe", "download: a PostScript")
	expectError(t, "a.docx", "PK\x03\x04", "damaged or cut short")
	expectError(t, "a.txt", `{\rtf1 Hello}`, "an RTF file")
	expectError(t, "a.tsv", "subject\tproperty\tobject", "--kb")
	expectError(t, "a.bin", "\x7fELF\x00", "binary")
	expectError(t, "feed", `<?xml version="1.0"?><rss/>`, "not a MediaWiki dump")
	for _, text := range []string{"BMW makes cars.", "[1] A note.", "{x} marks it.", "<3 from Wick."} {
		expect(t, "a", text, Options{}, Document{ID: "a", Text: text})
	}
}

func manyRecords(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"id":%d,"text":"%s"}`+"\n", i, strings.Repeat("Wick is a port. ", 1+i%40))
	}
	return lines.String()
}

func TestOrderAndLineNumbersAcrossBlocks(t *testing.T) {
	const count = 5000
	content := manyRecords(count) + `{"id":"long","text":"` + strings.Repeat("x", 3*blockBytes) + "\"}\n"
	inFolder(t, "a.jsonl", content)
	for _, threads := range []int{1, 4} {
		var read, total int64
		docs, _, err := readAll(Options{Threads: threads, Progress: func(r, t int64) { read, total = r, t }}, "a.jsonl")
		if err != nil || len(docs) != count+1 || read != int64(len(content)) || total != read {
			t.Fatalf("got %d documents, %d of %d bytes and %v", len(docs), read, total, err)
		}
		for i, doc := range docs[:count] {
			if doc.ID != fmt.Sprint(i) {
				t.Fatalf("document %d is %s", i, doc.ID)
			}
		}
	}
	expectError(t, "a.jsonl", content+"{oops}\n", fmt.Sprintf("a.jsonl:%d: not valid JSON", count+2))
}

// endless is a stream that repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for _, start := range []string{"Text", `{"text":"`, `[{"text":"`, "<mediawiki><page>"} {
		_, _, err := readAll(Options{Stdin: io.MultiReader(strings.NewReader(start), endless('x'))}, "-")
		if err == nil || !strings.Contains(err.Error(), "over the limit") {
			t.Errorf("%s: got %v", start, err)
		}
	}
}

func TestCancelStopsAReadThatBlocks(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close() //nolint:errcheck // cannot fail
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parallel.Collect(Read(ctx, []string{"-"}, Options{Stdin: r})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzRead checks that whatever a file of any format holds, its documents are sound.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		dump, extracted, cirrus, htmlPage, parsed, manyRecords(2), "A line that\r\nwraps.", `[{"text":"é\ud83d"}]`,
		`{"text":"Zoë","links":[{"span":[1,3],"target":"T"}],"citations":[{"at":3}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		docs, _, _ := readAll(Options{Threads: 1, Redirects: true, Stdin: strings.NewReader(content)}, "-")
		for _, doc := range docs {
			data, err := doc.MarshalJSON()
			var again Document
			if err == nil {
				err = again.UnmarshalJSON(data)
			}
			if err != nil || again.Text != doc.Text || len(again.Links) != len(doc.Links) {
				t.Errorf("%+v came back as %+v: %v", doc, again, err)
			}
		}
	})
}
