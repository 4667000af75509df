// Package output writes results so that a named file appears only when whole:
// a failure, a full disk or an interrupt leaves any earlier file as it was.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Write calls write with a buffered writer for path, or for stdout when path is "" or "-".
// A name that ends in .gz or .zst is compressed. What a killed run wrote of the same file is removed.
func Write(path string, stdout io.Writer, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return buffered(stdout, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if file, ok := stdout.(*os.File); ok && err == nil && isOpen(file, old) {
		return compressed(path, stdout, write) // Replacing /dev/stdout would lose what >> was to add to.
	}
	if err == nil && !old.Mode().IsRegular() {
		// A pipe or a device cannot be replaced, and a folder must give an error.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(compressed(path, file, write), file.Close())
	}
	mode := fs.FileMode(0o666)
	if err == nil {
		mode = old.Mode().Perm()
	}
	RemoveAbandoned(filepath.Dir(path), filepath.Base(path)+".")
	return Replace(path, mode, write)
}

func isOpen(file *os.File, target fs.FileInfo) bool {
	info, err := file.Stat()
	return err == nil && os.SameFile(info, target)
}

func compressed(path string, w io.Writer, write func(io.Writer) error) error {
	var z io.WriteCloser
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		z = gzip.NewWriter(w)
	case ".zst":
		var err error
		if z, err = zstd.NewWriter(w); err != nil {
			return err
		}
	case ".bz2":
		return fmt.Errorf("cannot write %s: bzip2 is only read; name the file .gz or .zst", path)
	default:
		return buffered(w, write)
	}
	return errors.Join(buffered(z, write), z.Close())
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	b := bufio.NewWriterSize(w, 1<<16)
	if err := write(b); err != nil {
		return err
	}
	return b.Flush()
}
