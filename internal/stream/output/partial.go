package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A file is written as ".NAME.RANDOM.partial" beside its place. Its writer holds a lock that ends
// with the process, which tells the file of a killed run from that of a live one.
var partialName = regexp.MustCompile(`^\..+\.[A-Z2-7]{8}\.partial$`)

// Replace is Write for a regular file among thousands: it does not search the folder for what killed runs left.
func Replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	partial := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8]+".partial")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	release := hold(partial)
	defer release()
	err = compressed(path, file, write)
	if err == nil {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // The first error is the one to report.
	}
	return err
}

// RemoveAbandoned removes what killed runs had written of the files in dir whose names begin with prefix.
// It leaves what it cannot remove, such as another user's.
func RemoveAbandoned(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, "."+prefix) && partialName.MatchString(name) && entry.Type().IsRegular() {
			removeUnlessHeld(filepath.Join(dir, name))
		}
	}
}
