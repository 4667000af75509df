package kb

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/stream/spill"
	"github.com/factmill/factmill/kb/internal/kbsource"
)

// Options say how to read sources. The zero value is ready to use.
type Options struct {
	// Language is the Wikimedia code of the labels and page titles to keep. The default is "en".
	Language string
	// Columns maps the roles subject, property, object, id, label, aliases, title and type to the headers
	// that tables use for them, or to positions from 1 for tables with no header. For a table
	// of two columns, property is the name of its one property.
	Columns map[string]string
	// TempDir holds the files of the sort, which have no names. The default is the system's.
	TempDir string
	// Private copies a built KB of over 128 MiB to TempDir, for a process that must go on if the file is
	// written over. Without it that can end the process. A smaller KB is always copied, into memory.
	Private bool
	// Threads defaults to every core.
	Threads int
	// Progress, if set, is told each stage of a build and how many of its units are done.
	Progress func(stage, unit string, done, total int64)
	// Warn is told of statements that were left out, or may not have been read as they were meant,
	// with a count and an example. The default is the standard logger.
	Warn func(error)
}

// Open joins the given built KBs, source files and folders of them into one KB. A single built KB is
// opened at once; anything else is first built into a temporary file, and no files give an
// empty KB. Close the KB after use.
func Open(ctx context.Context, paths []string, opts Options) (*KB, error) {
	columns, err := kbsource.ParseColumns(opts.Columns)
	if err != nil {
		return nil, err
	}
	language := strings.ToLower(cmp.Or(opts.Language, defaultLanguage))
	if len(language) > len(header{}.Language) || strings.Trim(language, "abcdefghijklmnopqrstuvwxyz-") != "" {
		return nil, fmt.Errorf("%q is not a language code; use one such as en, de or pt-br", opts.Language)
	}
	files, err := input.List(paths)
	if err != nil {
		return nil, err
	}
	if opts.Warn == nil {
		opts.Warn = func(err error) { log.Print("kb: ", err) }
	}
	source := kbsource.Options{Language: language, Columns: columns, Threads: parallel.Threads(opts.Threads), Warn: opts.Warn}
	b := newBuilder(opts, source, input.TotalSize(files))
	defer b.close()
	for _, f := range files {
		if f.InFolder && f.Size < 0 {
			opts.Warn(fmt.Errorf("%s: %w", f, input.ErrIrregular))
			continue
		}
		built, err := b.read(ctx, f.Path)
		if built != nil && built.header.Language[0] != 0 && built.Language() != language && (opts.Language != "" || len(files) > 1) {
			err := fmt.Errorf("%s was built for the language %s, not %s; set the language to %[2]s or build it again", f, built.Language(), language)
			return nil, errors.Join(err, built.Close())
		}
		if built != nil && len(files) == 1 {
			return built, nil
		}
		if built != nil {
			err = cmp.Or(b.join(ctx, built), built.Close())
		}
		if err != nil {
			return nil, err
		}
	}
	k, err := b.finish(ctx)
	if err == nil && opts.Language != "" && k.header.Labelled == 0 && k.header.Unloaded > 0 {
		opts.Warn(fmt.Errorf("no entity has a label in the language %q; its code must be Wikimedia's, such as en, de or pt-br", opts.Language))
	}
	return k, err
}

// Build writes to w the KB that [Open] would return.
func Build(ctx context.Context, w io.Writer, paths []string, opts Options) error {
	k, err := Open(ctx, paths, opts)
	if err != nil {
		return err
	}
	_, err = k.WriteTo(w)
	return cmp.Or(err, k.Close())
}

// IsBuilt reports whether a file starts as those that [Build] writes do.
func IsBuilt(path string) bool {
	r, err := input.Open(path)
	if err != nil {
		return false
	}
	defer r.Close() //nolint:errcheck // Only read from.
	start, _ := bufio.NewReader(r).Peek(len(magic))
	return string(start) == magic
}

// read adds a source file to the builder or, if the file is a built KB, opens it.
func (b *builder) read(ctx context.Context, path string) (*KB, error) {
	raw := os.Stdin
	if path != input.Stdin {
		var err error
		if raw, err = os.Open(path); err != nil {
			return nil, err
		}
		defer raw.Close() //nolint:errcheck // Reading reports every fault that matters.
	}
	r, err := input.Decompress(path, input.Counting(raw, &b.bytesRead))
	if err != nil {
		return nil, err
	}
	shared := &sharedReader{r: r}
	defer shared.closeLater()
	in := bufio.NewReader(shared)
	start, err := in.Peek(len(magic))
	switch {
	case err != nil && err != io.EOF:
		return nil, fmt.Errorf("%s: %w", path, err)
	case string(start) != magic:
		return nil, b.addSource(func(emit kbsource.Emit) error {
			return kbsource.Read(ctx, path, in, b.source, func(records []kbsource.Record) error {
				b.progress("reading the KB", "bytes", b.bytesRead.Load(), b.sourceSize)
				return emit(records)
			})
		})
	}
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && input.Stem(path) == path && (!b.opts.Private || info.Size() <= int64(checkAtOpen)) {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		return openFile(path, f, info.Size(), f)
	}
	unpacked, err := spill.Temp(b.opts.TempDir)
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(unpacked, in)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("copy %s to the temporary folder: %w", path, err), unpacked.Close())
	}
	return openFile(path, unpacked.File, size, unpacked)
}

// sharedReader lets a decompressor be closed after an error, when another goroutine may be reading
// ahead from it, or waiting on a pipe.
type sharedReader struct {
	mu sync.Mutex
	r  io.ReadCloser
}

func (s *sharedReader) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.r == nil {
		return 0, os.ErrClosed
	}
	return s.r.Read(p)
}

func (s *sharedReader) closeLater() {
	go func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		_ = s.r.Close() // reading reports every fault that matters
		s.r = nil
	}()
}
