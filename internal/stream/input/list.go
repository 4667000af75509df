package input

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A File is one input.
type File struct {
	Path     string
	Size     int64 // as stored; negative for what is not a regular file
	InFolder bool  // found in a folder, not named by the user
}

// String names the file in a message.
func (f *File) String() string {
	if f.Path == Stdin {
		return "standard input"
	}
	return f.Path
}

// ErrIrregular is the reason to pass over a pipe, or a link to a folder, that was found in a folder.
var ErrIrregular = errors.New("not a regular file; to read it, name it by itself")

// List expands folders, in the order of their names and without hidden files such as .git. It looks
// at every path, so that a typing mistake in the last does not show hours into a run.
func List(paths []string) ([]*File, error) {
	var files []*File
	for _, path := range paths {
		if path == Stdin {
			files = append(files, &File{Path: path, Size: -1})
			continue
		}
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s: %w; give a file, a folder, or - for standard input", path, fs.ErrNotExist)
		case err != nil:
			return nil, err
		case !info.IsDir():
			files = append(files, &File{Path: path, Size: storedSize(info, nil)})
		default:
			if files, err = appendFolder(files, path); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func appendFolder(files []*File, folder string) ([]*File, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			if files, err = appendFolder(files, path); err != nil {
				return nil, err
			}
		default:
			files = append(files, &File{Path: path, Size: storedSize(os.Stat(path)), InFolder: true})
		}
	}
	return files, nil
}

func storedSize(info fs.FileInfo, err error) int64 {
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return info.Size()
}

// TotalSize is the size of all the files, or 0 when a pipe makes it unknown.
func TotalSize(files []*File) int64 {
	var total int64
	for _, f := range files {
		if f.Size < 0 && !f.InFolder {
			return 0
		}
		total += max(f.Size, 0)
	}
	return total
}
