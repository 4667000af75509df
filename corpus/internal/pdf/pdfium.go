// Package pdf turns a PDF file into paragraphs, and says where its pages start.
//
// PDFium, the reader in Chrome, finds the characters and their order. It runs as WebAssembly, which needs no cgo and
// keeps a damaged file from harming the process. A PDF has no paragraphs, so they are rebuilt from where its lines lie.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxMemory = 512 << 20 // of PDFium, for one file
	maxPages  = 50_000
	pageTime  = time.Minute // A page takes milliseconds, unless its drawings call one another without end.
)

// ErrTooLong is the refusal of a file with more text than the caller allows.
var ErrTooLong = errors.New("too much text")

// A Document is the text of a PDF.
type Document struct {
	Text       string
	PageStarts []int // in bytes of Text
	Pictures   []int // the numbers of the pages that show something, but hold no text
}

// engine is compiled for the first PDF, since that takes seconds. It sees no files.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	const wasmPage = 64 << 10
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: runtime.GOMAXPROCS(0), FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory / wasmPage).WithCloseOnContextDone(true),
	})
})

// Read returns the text of a file, of up to about maxText bytes.
func Read(file []byte, maxText int) (Document, error) {
	pool, err := engine()
	if err != nil {
		return Document{}, err
	}
	instance, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return Document{}, err
	}
	r := reader{Pdfium: instance, room: maxText, watchdog: time.AfterFunc(pageTime, func() { _ = instance.Kill() })}
	pages, err := r.pages(file)
	if !r.watchdog.Stop() {
		return Document{}, fmt.Errorf("a page of the PDF takes over the limit of %v to read", pageTime)
	}
	_ = instance.Close() // Its memory goes with it, whatever state a damaged file left it in.
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword):
		return Document{}, errors.New("the PDF needs a password; remove it first: qpdf --decrypt --password=… FILE OUT.pdf")
	case errors.Is(err, pdfiumerrors.ErrFormat):
		return Document{}, errors.New("the PDF is damaged or cut short; download or save it again")
	case errors.Is(err, ErrTooLong), errors.Is(err, errPages):
		return Document{}, err
	case err != nil: // whose text is a trace of WebAssembly's stack
		return Document{}, fmt.Errorf("the PDF is damaged, or needs over the limit of %d MiB of memory", maxMemory>>20)
	}
	doc := layOut(pages)
	doc.Pictures = r.pictures
	return doc, nil
}

var errPages = fmt.Errorf("the PDF has over the limit of %d pages; split it", maxPages)

type reader struct {
	pdfium.Pdfium
	room     int // for more characters
	watchdog *time.Timer
	pictures []int
}

func (r *reader) pages(file []byte) ([][]line, error) {
	opened, err := r.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(file), FileReaderSize: int64(len(file))})
	if err != nil {
		return nil, err
	}
	count, err := r.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, errPages
	}
	pages := make([][]line, count.PageCount)
	for i := 0; i < len(pages) && err == nil; i++ {
		r.watchdog.Reset(pageTime)
		pages[i], err = r.page(requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
	}
	return pages, err
}

func (r *reader) page(page requests.Page) ([]line, error) {
	text, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	glyphs, err := r.glyphs(text.TextPage)
	if err != nil {
		return nil, err
	}
	lines := linesOf(glyphs)
	objects, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 && objects.Count > 0 {
		r.pictures = append(r.pictures, page.ByIndex.Index+1)
	}
	_, err = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage})
	return lines, err
}

func (r *reader) glyphs(text references.FPDF_TEXTPAGE) ([]glyph, error) {
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil {
		return nil, err
	}
	r.room -= count.Count
	if r.room < 0 {
		return nil, ErrTooLong
	}
	glyphs := make([]glyph, max(count.Count, 0))
	for i := range glyphs {
		code, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: i})
		if err != nil {
			return nil, err
		}
		glyphs[i].r = rune(code.Unicode)
	}
	isLetter := func(i int) bool { return i >= 0 && i < len(glyphs) && unicode.IsLetter(glyphs[i].r) }
	for i := range glyphs {
		if unicode.IsSpace(glyphs[i].r) || isLetter(i-1) && isLetter(i) && isLetter(i+1) { // Each call costs, and a word's ends place it.
			continue
		}
		loose, err := r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: i})
		if err != nil {
			return nil, err
		}
		glyphs[i].box = box{loose.Rect.Left, loose.Rect.Right, loose.Rect.Bottom, loose.Rect.Top - loose.Rect.Bottom}
	}
	return joinSurrogates(glyphs), nil
}

// joinSurrogates makes one glyph of the two halves that PDFium can give for a character beyond U+FFFF.
func joinSurrogates(glyphs []glyph) []glyph {
	joined := glyphs[:0]
	for _, g := range glyphs {
		last := len(joined) - 1
		if last >= 0 && utf16.IsSurrogate(joined[last].r) && utf16.IsSurrogate(g.r) {
			joined[last].r = utf16.DecodeRune(joined[last].r, g.r)
		} else {
			joined = append(joined, g)
		}
	}
	return joined
}
