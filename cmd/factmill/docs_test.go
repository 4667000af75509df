package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/factmill/factmill/internal/testenv"
)

// codeBlocks returns the code blocks of each page of the manual, with the command spelled "factmill" and continued lines joined.
func codeBlocks(t *testing.T) map[string][]string {
	t.Helper()
	blocks, spelling := map[string][]string{}, strings.NewReplacer("go run ./cmd/factmill", "factmill", "\\\n", " ")
	for _, path := range append(matching(t, "../..", "*.md"), matching(t, "../..", "*/*.md")...) {
		source, err := os.ReadFile(path)
		if err == nil {
			err = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
				if entering && (n.Kind() == ast.KindCodeBlock || n.Kind() == ast.KindFencedCodeBlock) {
					page := strings.TrimPrefix(filepath.ToSlash(path), "../../")
					blocks[page] = append(blocks[page], spelling.Replace(string(n.Lines().Value(source))))
				}
				return ast.WalkContinue, nil
			})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return blocks
}

func matching(t *testing.T, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// invocations returns the arguments of each call of factmill in some lines of shell.
func invocations(script string) (calls [][]string) {
	word := regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
	for _, call := range regexp.MustCompile(`(?m)(?:^[ \t]*|^\$ |\| |&& )factmill +([^|<>#;&\n]*)`).FindAllStringSubmatch(script, -1) {
		args := word.FindAllString(call[1], -1)
		for i := range args {
			args[i] = strings.Trim(args[i], `"'`)
		}
		calls = append(calls, args)
	}
	return calls
}

func TestEveryCommandInTheManualAndTheHelpIsWellFormed(t *testing.T) {
	helped := false
	newParser := func() *kong.Kong { // A parser remembers which flags it has seen.
		return kong.Must(&globalFlags{}, append(parserOptions(), kong.Writers(io.Discard, io.Discard), kong.Exit(func(int) { helped = true }))...)
	}
	pages := codeBlocks(t)
	for _, command := range append(newParser().Model.Children, newParser().Model.Leaves(true)...) {
		pages["the help of "+command.Path()] = []string{command.Detail}
		if command.Leaf() && len(invocations(command.Detail)) == 0 {
			t.Errorf("the help of %s has no example", command.Path())
		}
	}
	for page, blocks := range pages {
		for _, args := range invocations(strings.Join(blocks, "\n")) {
			helped = false
			if _, err := newParser().Parse(args); err != nil && !helped {
				t.Errorf("%s: factmill %s: %v", page, strings.Join(args, " "), err)
			}
		}
	}
}

// Each page runs in a folder of its own, so that a block can use what an earlier one wrote.
func TestTheManualsCommandsOnTheExamplesRun(t *testing.T) {
	shell, ran := testenv.Program(t, "bash"), 0
	// These need a network or a data folder, or would run this test again.
	unfit := regexp.MustCompile(`(?m)^(\$ )?(go|git|curl|spark-submit) |\$DATA`)
	for page, blocks := range codeBlocks(t) {
		dir := t.TempDir()
		if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
			t.Fatal(err)
		}
		for _, block := range blocks {
			if !strings.Contains(block, "examples/") || len(invocations(block)) == 0 {
				continue
			}
			for line := range strings.Lines(block) {
				// In a transcript only the lines with a prompt are commands.
				command, prompted := strings.CutPrefix(line, "$ ")
				if strings.Contains(line, "factmill serve") {
					break // It needs a person, and what follows needs their reviews.
				}
				if unfit.MatchString(line) || !prompted && strings.HasPrefix(block, "$ ") {
					continue
				}
				cmd := exec.CommandContext(t.Context(), shell, "-c", command)
				cmd.Dir, ran = dir, ran+1
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%s: %s%v\n%s", page, command, err, out)
				}
			}
		}
	}
	if ran == 0 {
		t.Error("no command was found")
	}
}
