//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/factmill/factmill/internal/testenv"
)

// stopped runs factmill in dir on an input that never ends, and signals it once a file matches the pattern.
func stopped(t *testing.T, dir, input, pattern string, signal os.Signal, args ...string) (exitCode int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "factmill", args...)
	cmd.Dir = dir
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = io.WriteString(stdin, input)
	}
	if err != nil {
		t.Fatal(err)
	}
	hung := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	defer hung.Stop()
	for start := time.Now(); len(matching(t, dir, pattern)) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("no file came to match %s", pattern)
		}
	}
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // The exit code says more.
	return cmd.ProcessState.ExitCode()
}

func TestCtrlCStopsAWaitingCommandAndLeavesNoFile(t *testing.T) {
	table, err := filepath.Abs("../../examples/kb.csv")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"extract", "enrich", "train"} {
		dir := t.TempDir()
		code := stopped(t, dir, `{"text": "One page."}`+"\n", "*.partial", os.Interrupt, command, "--kb", table, "-o", "out", "-")
		if left := matching(t, dir, "*"); code != 130 || len(left) > 0 {
			t.Errorf("%s exited with %d, and left %q", command, code, left)
		}
	}
}

func TestAKilledRunResumesToTheSameBytes(t *testing.T) {
	var input strings.Builder
	for i := 0; input.Len() < 4<<20; i++ { // Several checkpoints' worth, mostly of spaces, which cost little.
		fmt.Fprintf(&input, `{"text": "Helen Carter was born in Boston in %d.%s"}`+"\n", 1000+i, strings.Repeat(" ", 8000))
	}
	dir := t.TempDir()
	extract := func(args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), "factmill", append([]string{"extract", "-"}, args...)...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input.String())
		out, err := cmd.Output()
		if err != nil || len(out) == 0 {
			t.Fatalf("%d bytes, and error %v", len(out), err)
		}
		return out
	}
	stopped(t, dir, input.String(), "run/*.checkpoint", os.Kill, "extract", "--work", "run", "-o", "facts.jsonl", "-")
	if len(matching(t, dir, "facts.jsonl")) > 0 {
		t.Error("the killed run left an output")
	}
	first := matching(t, dir, "run/*.checkpoint")[0]
	before, _ := os.Stat(first)
	if !bytes.Equal(extract("--work", "run"), extract()) {
		t.Error("the resumed run gave other facts")
	}
	if after, err := os.Stat(first); err != nil || !os.SameFile(before, after) {
		t.Errorf("the checkpoint was not reused: %v", err)
	}
}

func TestTheNextRunRemovesWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	stopped(t, dir, "Ann", "*.partial", os.Kill, "text", "-o", "out", "-")
	cmd := exec.CommandContext(t.Context(), "factmill", "text", "-o", "out", "-")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader("Ann runs.")
	if err := cmd.Run(); err != nil || len(matching(t, dir, "*.partial")) > 0 {
		t.Errorf("got error %v, and %q", err, matching(t, dir, "*"))
	}
}

func TestAFileOnStandardInputIsNotReplaced(t *testing.T) {
	const page = `{"text": "Ann Lee was born in Paris."}`
	path := testenv.File(t, "pages.jsonl", page)
	for _, args := range [][]string{{"extract", "-"}, {"map"}} {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), "factmill", append(args, "-o", path)...)
		cmd.Stdin = file
		said, _ := cmd.CombinedOutput()
		if after, _ := os.ReadFile(path); file.Close() != nil || string(after) != page || !bytes.Contains(said, []byte("is an input too")) {
			t.Errorf("%s said %q, and left %q", args[0], said, after)
		}
	}
}
