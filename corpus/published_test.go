package corpus

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/testenv"
)

const publishedDump = "data/formats/mediawiki/enwiki-pages-articles-206.xml.bz2"

func unpacked(t testing.TB, name string) []byte {
	t.Helper()
	r, err := input.Open(testenv.Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err := errors.Join(err, r.Close()); err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPublishedFilesAreRead(t *testing.T) {
	for _, folder := range []string{"data/formats/mediawiki", "data/formats/wikiextractor"} {
		if docs, skipped, err := readAll(Options{}, testenv.Shared(t, folder)); err != nil || skipped != "" || len(docs) < 100 {
			t.Errorf("%s: got %d documents, skipped %q, error %v", folder, len(docs), skipped, err)
		}
	}
}

func TestPublishedDumpGivesCleanSentences(t *testing.T) {
	// Without the authors' own ellipses, each one that comes out marks a hole.
	source := strings.NewReplacer("...", "etc", ". . .", "etc", "…", "etc", "&amp;hellip;", "etc").Replace(string(unpacked(t, publishedDump)))
	docs, _, err := readAll(Options{Stdin: strings.NewReader(source)}, "-")
	if err != nil {
		t.Fatal(err)
	}
	sentenceEnd := regexp.MustCompile(`[.!?]"? +[A-Z]|\n+`)
	flaw := regexp.MustCompile(`\{\{|\}\}|\[\[|\]\]|''|\||==|</?[a-z]+[ />]|&#?\w+;|\\[a-z]|\( ?[;,)]|[;,:] ?\)| [,;]| \.( |$)|,,|…`)
	sentences, flawed := 0, 0
	for _, doc := range docs {
		for _, sentence := range sentenceEnd.Split(doc.Text, -1) {
			if sentences++; flaw.MatchString(sentence) {
				flawed++
			}
		}
	}
	t.Logf("%d of %d sentences hold markup or a hole", flawed, sentences)
	if sentences < 20000 || flawed*200 >= sentences {
		t.Error("want over 20,000 sentences, and under 0.5% of them flawed")
	}
}

func BenchmarkRead(b *testing.B) {
	fromMemory := func(name string) func(*testing.B) {
		return func(b *testing.B) {
			data := unpacked(b, name)
			benchmarkRead(b, data, len(data))
		}
	}
	b.Run("dump", fromMemory(publishedDump))
	b.Run("jsonl", fromMemory("data/wiki/leads-enwiki.jsonl.gz"))
	b.Run("bzip2", func(b *testing.B) {
		data, err := os.ReadFile(testenv.Shared(b, publishedDump))
		if err != nil {
			b.Fatal(err)
		}
		benchmarkRead(b, data, len(unpacked(b, publishedDump)))
	})
}

func benchmarkRead(b *testing.B, data []byte, plainBytes int) {
	b.SetBytes(int64(plainBytes))
	b.ReportAllocs()
	for b.Loop() {
		for _, err := range Read(b.Context(), []string{"-"}, Options{Stdin: bytes.NewReader(data)}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
