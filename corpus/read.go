package corpus

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"sync/atomic"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/stream/parallel"
)

// Options adjust [Read]. The zero value reads every document, on every core.
type Options struct {
	Threads int

	// With Categories or Titles, only a page that is in one of the categories or
	// has one of the titles is read.
	Categories, Titles []string

	// Redirects also yields a wiki's redirect pages, whatever pages are chosen.
	Redirects bool

	// Stdin is what the path "-" reads. The default is os.Stdin.
	Stdin io.Reader

	// Skipped is told of each bad page in a dump, and each file in a folder that
	// cannot be read as text; reading goes on. When it is nil, they are errors.
	Skipped func(error)

	// Warn is told, once a file, of a loss that left its documents usable: a date that cannot be read, or a scanned page.
	Warn func(error)

	// TextColumn is the header of the column that holds a table's text. The default is "text".
	TextColumn string

	// Progress is told how many bytes of the files, as stored, have been read.
	// The total is 0 when it is not known.
	Progress func(readBytes, totalBytes int64)
}

// Read streams the documents in the given files and folders, in a fixed order.
// The path "-" is standard input. An error names its file and ends the stream.
// The callbacks in opts run on the goroutine that ranges over the result.
func Read(ctx context.Context, paths []string, opts Options) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		err := read(ctx, paths, opts, func(doc Document) bool { return yield(doc, nil) })
		if err != nil && !errors.Is(err, errStopped) {
			yield(Document{}, err)
		}
	}
}

// errStopped unwinds a producer whose consumer has had enough.
var errStopped = errors.New("stopped")

func read(ctx context.Context, paths []string, opts Options, yield func(Document) bool) error {
	files, err := input.List(paths)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := refuseKind(extension(f.Path)); err != nil && !f.InFolder { // Now, and not hours into the run.
			return fmt.Errorf("%s: %w", f, err)
		}
	}
	source := fileOpener{opts: opts}
	chosen := newSelection(opts.Categories, opts.Titles)
	newWorker := func() func(task) (batch, error) {
		return (&decoder{chosen: chosen, redirects: opts.Redirects}).run
	}
	total, out := input.TotalSize(files), namer{yield: yield}
	var warned *input.File
	for b, err := range parallel.Map(ctx, opts.Threads, source.tasks(files), newWorker) {
		if err != nil {
			return err
		}
		for _, skipped := range b.skipped {
			if opts.Skipped == nil {
				return skipped
			}
			opts.Skipped(skipped)
		}
		if b.warning != nil && b.file != warned && opts.Warn != nil {
			warned = b.file
			opts.Warn(b.warning)
		}
		if !out.add(b) {
			return errStopped
		}
		if opts.Progress != nil {
			opts.Progress(source.readBytes.Load(), total)
		}
	}
	out.endFile()
	return nil
}

// A namer gives documents their default IDs. One with no title is named for its
// file if it is the only one there, so the first of a file waits for the second.
type namer struct {
	yield   func(Document) bool
	file    *input.File
	count   int // documents seen in file
	waiting *Document
}

func (n *namer) add(b batch) bool {
	if b.file != n.file {
		if !n.endFile() {
			return false
		}
		n.file, n.count = b.file, 0
	}
	for i := range b.docs {
		doc := &b.docs[i]
		n.count++
		if n.count == 1 && doc.ID == "" && doc.Title == "" && n.file.Path != input.Stdin {
			n.waiting = doc
		} else if !n.release() || !n.emit(doc) {
			return false
		}
	}
	return true
}

func (n *namer) endFile() bool {
	if n.waiting != nil {
		n.waiting.ID = fileID(n.file)
	}
	return n.release()
}

func (n *namer) release() bool {
	doc := n.waiting
	n.waiting = nil
	return doc == nil || n.emit(doc)
}

func (n *namer) emit(doc *Document) bool {
	doc.SetDefaultID()
	return n.yield(*doc)
}

// A fileOpener opens the files one by one and cuts them into tasks.
type fileOpener struct {
	opts      Options
	readBytes atomic.Int64
}

// A stream is an open file, as UTF-8, with the way to hand its parts to the workers.
type stream struct {
	*bufio.Reader
	file  *input.File
	yield func(task, error) bool

	textColumn string
}

func (s *stream) send(decode func(*decoder)) error {
	if !s.yield(task{file: s.file, decode: decode}, nil) {
		return errStopped
	}
	return nil
}

// refuse reports, in its turn, that the file is not one to read.
func (s *stream) refuse(reason error) error {
	return s.send(func(d *decoder) { d.refuseFile(reason) })
}

func (p *fileOpener) tasks(files []*input.File) iter.Seq2[task, error] {
	return func(yield func(task, error) bool) {
		for _, f := range files {
			if err := p.splitFile(&stream{file: f, yield: yield, textColumn: p.opts.TextColumn}); err != nil {
				if !errors.Is(err, errStopped) {
					yield(task{}, err)
				}
				return
			}
		}
	}
}

func (p *fileOpener) splitFile(s *stream) error {
	if s.file.InFolder && s.file.Size < 0 {
		return s.refuse(input.ErrIrregular)
	}
	if err := refuseKind(extension(s.file.Path)); err != nil {
		p.readBytes.Add(s.file.Size)
		return s.refuse(err)
	}
	stored := cmp.Or(p.opts.Stdin, io.Reader(os.Stdin))
	if s.file.Path != input.Stdin {
		f, err := os.Open(s.file.Path)
		if err != nil {
			return err
		}
		defer f.Close() //nolint:errcheck // only read from
		stored = f
	}
	plain, err := input.Decompress(s.file.String(), input.Counting(stored, &p.readBytes))
	if err != nil {
		return err
	}
	defer plain.Close() //nolint:errcheck // only read from

	s.Reader = bufio.NewReaderSize(namingReader{input.Text(plain), s.file}, headBytes)
	head, err := s.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	split, err := detect(s.file.Path, head)
	if err != nil {
		return s.refuse(err)
	}
	return split(s)
}

// A namingReader puts the file's name in its errors.
type namingReader struct {
	io.Reader
	file *input.File
}

func (r namingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("%s: %w", r.file, err)
	}
	return n, err
}
