package checkpoint

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/factmill/factmill/internal/testenv"
)

// open starts a run of the build of the program that has the given content.
func open(t *testing.T, dir, build string) *Store {
	t.Helper()
	program := testenv.File(t, "program", build)
	executable = func() (string, error) { return program, nil }
	defer func() { executable = os.Executable }()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func text(input string) func(io.Writer) error {
	return func(w io.Writer) error { _, err := io.WriteString(w, input); return err }
}

// computes runs a stage that turns its input to capitals, and reports whether the work had to be done.
func computes(t *testing.T, s *Store, stage, input string) (computed bool) {
	t.Helper()
	got, err := s.Do(stage, text(input), func() ([]byte, error) { computed = true; return []byte(strings.ToUpper(input)), nil })
	if err != nil || string(got) != strings.ToUpper(input) {
		t.Fatalf("%q gave %q and error %v", input, got, err)
	}
	return computed
}

func files(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestOnlyTheSameWorkIsReused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	for _, run := range []struct {
		why, dir, build, stage, input string
		want                          bool
	}{
		{"first run", dir, "v1", "map", "a", true},
		{"the same again", dir, "v1", "map", "a", false},
		{"another input", dir, "v1", "map", "b", true},
		{"another stage", dir, "v1", "parse", "a", true},
		{"another build", dir, "v2", "map", "a", true},
		{"an empty result", dir, "v1", "map", "", true},
		{"the empty result again", dir, "v1", "map", "", false},
		{"no folder", "", "v1", "map", "a", true},
	} {
		if got := computes(t, open(t, run.dir, run.build), run.stage, run.input); got != run.want {
			t.Errorf("%s: computed is %v", run.why, got)
		}
	}
}

func TestADamagedCheckpointIsMadeAgain(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, "v1")
	computes(t, s, "map", "some input")
	path := filepath.Join(dir, files(t, dir)[0])
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if !computes(t, s, "map", "some input") {
				t.Fatalf("%q was trusted", damaged)
			}
		}
	}
}

func TestFailedWorkLeavesNothing(t *testing.T) {
	dir, failure := t.TempDir(), errors.New("interrupted")
	_, err := open(t, dir, "v1").Do("map", text("a"), func() ([]byte, error) { return []byte("half"), failure })
	if left := files(t, dir); !errors.Is(err, failure) || len(left) > 0 {
		t.Errorf("got error %v and files %v", err, left)
	}
}

func TestSweepRemovesOnlyStaleCheckpointsOfItsStages(t *testing.T) {
	dir := t.TempDir()
	earlier := open(t, dir, "v1")
	computes(t, earlier, "map", "used")
	computes(t, earlier, "model", "of another stage")
	write := func(name string) {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("map-of-europe.txt")
	want := files(t, dir)
	computes(t, earlier, "map", "stale")
	for _, name := range files(t, dir) {
		if err := os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-lifetime-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	write(".map-" + strings.Repeat("0", 32) + extension + ".ABCDEFGH.partial")

	s := open(t, dir, "v1")
	computes(t, s, "map", "used")
	if err := s.Sweep("map"); err != nil || !slices.Equal(files(t, dir), want) {
		t.Errorf("got %v and error %v, want %v", files(t, dir), err, want)
	}
}

func TestJobsThatShareAFolderKeepEachOthersCheckpoints(t *testing.T) {
	dir := t.TempDir()
	for i, job := range []string{"a", "b", "a", "b"} {
		s := open(t, dir, "v1")
		if computed := computes(t, s, "map", job); computed != (i < 2) {
			t.Errorf("run %d: computed is %v", i, computed)
		}
		if err := s.Sweep("map"); err != nil {
			t.Fatal(err)
		}
	}
}
