package main

import (
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"factmill": main})
}

// TestScripts runs the transcripts in testdata/script. $ROOT is the top of the repository.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: func(env *testscript.Env) error { env.Setenv("ROOT", root); return nil },
	})
}

func TestProgressGivesRateAndTimeLeft(t *testing.T) {
	p := progressBar{stage: "reading", unit: "bytes", done: 25e6, total: 100e6}
	if got, want := p.line(10*time.Second), "reading: 25.0 MB, 2.5 MB/s, 25%, 30s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryFlagThatNamesAFileToWriteIsGuarded(t *testing.T) {
	writes := regexp.MustCompile(`^(Also w|W)rite\b`)
	err := kong.Visit(kong.Must(&globalFlags{}, parserOptions()...).Model, func(node kong.Visitable, next kong.Next) error {
		if f, ok := node.(*kong.Flag); ok && f.PlaceHolder == "FILE" && writes.MatchString(f.Help) && !isOutput(f.Value) {
			t.Errorf("add --%s to outputFlags", f.Name)
		}
		return next(nil)
	})
	if err != nil {
		t.Fatal(err)
	}
}
