package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/factmill/factmill/internal/stream/input"
)

func text(s string, fail error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return errors.Join(err, fail)
	}
}

func TestFailureKeepsTheEarlierFile(t *testing.T) {
	for _, name := range []string{"facts.jsonl", "facts.jsonl.gz", "facts.jsonl.zst"} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		if err := Write(path, nil, text("first", nil)); err != nil {
			t.Fatal(err)
		}
		full := errors.New("disk full")
		if err := Write(path, nil, text("second", full)); !errors.Is(err, full) {
			t.Fatalf("%s: error is %v", name, err)
		}
		r, err := input.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(r)
		if err = errors.Join(err, r.Close()); err != nil || string(got) != "first" {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
		if left, _ := os.ReadDir(dir); len(left) != 1 {
			t.Errorf("%s: the folder holds %v", name, left)
		}
	}
}

func TestStandardOutputUnderAnotherNameIsAddedTo(t *testing.T) {
	stdout, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(text("first ", nil)(stdout), Write(stdout.Name(), stdout, text("second", nil)), stdout.Close())
	if got, _ := os.ReadFile(stdout.Name()); err != nil || string(got) != "first second" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestOnlyAKilledRunsPartialFileIsRemoved(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	for _, name := range []string{".out.ABCD2345.partial", ".out.mine.partial", ".other.ABCD2345.partial"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// The outer run is live while the inner one looks for files to remove, and needs its own at the end.
	err := Write(path, nil, func(io.Writer) error { return Write(path, nil, func(io.Writer) error { return nil }) })
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	want := []string{filepath.Join(dir, ".other.ABCD2345.partial"), filepath.Join(dir, ".out.mine.partial"), path}
	if err != nil || !slices.Equal(left, want) {
		t.Errorf("got %q and error %v, want %q", left, err, want)
	}
}
