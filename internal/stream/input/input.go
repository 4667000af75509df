// Package input opens the files that users name, so that every reader in the
// program accepts the same compression and the same encodings.
package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type compression struct {
	extension, magic string
	open             func(io.Reader) (io.ReadCloser, error)
}

var compressions = []compression{
	{".gz", "\x1f\x8b", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	{".bz2", "BZh", openBzip2},
	{".zst", "\x28\xb5\x2f\xfd", func(r io.Reader) (io.ReadCloser, error) {
		d, err := zstd.NewReader(r)
		if err != nil {
			return nil, err
		}
		return d.IOReadCloser(), nil
	}},
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }

// Open returns the decompressed contents of a file, or of standard input for "-".
func Open(path string) (io.ReadCloser, error) {
	if path == Stdin {
		return Decompress("standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := Decompress(path, file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return readCloser{r, func() error { return errors.Join(r.Close(), file.Close()) }}, nil
}

// Decompress is Open for a stream that is already open, and that it never closes.
// The name's extension chooses the decompressor or, since a pipe has none, the
// first bytes do. Reading a stream that is cut short is an error.
func Decompress(name string, r io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, c := range compressions {
		named := strings.EqualFold(filepath.Ext(name), c.extension)
		if named && len(head) == 0 {
			return nil, fmt.Errorf("%s: the compressed file is empty; download it again", name)
		}
		if !named && !strings.HasPrefix(string(head), c.magic) {
			continue
		}
		plain, err := c.open(buffered)
		if err != nil {
			return nil, fmt.Errorf("%s: not the compressed file that its name promises: %w", name, err)
		}
		return damageReader{plain}, nil
	}
	return io.NopCloser(buffered), nil
}

// A damageReader explains a decompressor's errors. It also keeps callers from
// taking io.ErrUnexpectedEOF, or an error that wraps io.EOF, for a clean end.
type damageReader struct{ io.ReadCloser }

func (r damageReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("the compressed file is truncated or damaged (%s); download it again", err.Error())
	}
	return n, err
}

// Counting adds to count the bytes that are read from r, for another goroutine to report as progress.
func Counting(r io.Reader, count *atomic.Int64) io.Reader { return countingReader{r, count} }

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count.Add(int64(n))
	return n, err
}

// Stem returns path without its compression extension.
func Stem(path string) string {
	ext := filepath.Ext(path)
	for _, c := range compressions {
		if strings.EqualFold(ext, c.extension) {
			return strings.TrimSuffix(path, ext)
		}
	}
	return path
}

// ErrNotUTF8 is the refusal of text in any other encoding.
var ErrNotUTF8 = errors.New(`the text is not UTF-8; save it as UTF-8 (in Excel, "CSV UTF-8"), or convert it, for example with iconv -f windows-1252 -t utf-8`)

// Text drops a byte order mark, and decodes UTF-16 when the mark says so.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
