//go:build linux

package review

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestEveryFormatIsReadFromAReadOnlyFolder(t *testing.T) {
	for _, name := range []string{"testdata/v1.db", "testdata/v2.db"} {
		path := copyOf(t, must(os.ReadFile(name)))
		want, dir := must(contents(t, path)), filepath.Dir(path)
		must(0, os.Chmod(path, 0o444))
		must(0, os.Chmod(filepath.Dir(dir), 0o755))
		must(0, os.Chmod(dir, 0o555))
		if got, err := withoutRoot(func() (string, error) { return contents(t, path) }); got != want {
			t.Errorf("%s: got %s and %v", name, got, err)
		}
		must(0, os.Chmod(dir, 0o755))
	}
}

// withoutRoot makes file modes count, which they do not for root.
func withoutRoot(do func() (string, error)) (string, error) {
	if os.Geteuid() == 0 {
		const nobody = 65534
		must(0, syscall.Seteuid(nobody))
		defer func() { must(0, syscall.Seteuid(0)) }()
	}
	return do()
}
