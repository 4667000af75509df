package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/factmill/factmill/internal/stream/input"
)

// The flags and arguments, of any command, that name files to write and files to read.
var (
	outputFlags = []string{"output", "save-model", "plot"}
	inputFlags  = []string{
		"docs", "lines", "facts", "kb", "model", "parser", "gold", "weak-gold", "hidden", "reviews", "titles", "clusters", "vectors", "treebanks",
	}
)

// valuesOf returns what the command line gave the flags and arguments with these names.
func valuesOf(parsed *kong.Context, names ...string) (given []string) {
	values := slices.Clone(parsed.Selected().Positional)
	for _, flag := range parsed.Flags() {
		values = append(values, flag.Value)
	}
	for _, v := range values {
		if !slices.Contains(names, v.Name) {
			continue
		}
		switch value := v.Target.Interface().(type) {
		case string:
			given = append(given, value)
		case []string:
			given = append(given, value...)
		}
	}
	return given
}

func protectInputs(parsed *kong.Context) error {
	for _, out := range valuesOf(parsed, outputFlags...) {
		if err := refuseOverwrite(out, valuesOf(parsed, inputFlags...)...); err != nil {
			return err
		}
	}
	return nil
}

// refuseOverwrite keeps a slip of the hand from replacing an input, or a file in a folder of inputs, with the output.
func refuseOverwrite(out string, inputs ...string) error {
	target, err := os.Stat(out)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	for _, path := range inputs {
		files, _ := input.List([]string{path}) // The command reports a path that is missing.
		for _, f := range files {
			if f.Size != target.Size() {
				continue
			}
			if source, err := os.Stat(f.Path); err != nil || !os.SameFile(source, target) {
				continue
			}
			if f.InFolder {
				return fmt.Errorf("%s is an input too, because it is in the folder %s; write outside that folder, or remove the file", out, path)
			}
			return fmt.Errorf("%s is an input too, and would be lost; write to another file", out)
		}
	}
	return nil
}
