package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/factmill/factmill/internal/stream/input"
)

// Every other flag or argument is taken to name inputs, so that a new one is protected by default.
var (
	outputFlags = []string{"output", "save-model", "plot", "cpu-profile"}
	// The last is the sources of kb build, which checks them itself: a KB may be joined with more in place.
	notInputs = []string{"work", "format", "property", "category", "experiment", "file"}
)

// valuesOf returns the text that the command line gave the chosen flags and arguments.
func valuesOf(parsed *kong.Context, chosen func(*kong.Value) bool) (given []string) {
	values := slices.Clone(parsed.Selected().Positional)
	for _, flag := range parsed.Flags() {
		values = append(values, flag.Value)
	}
	for _, v := range values {
		if !chosen(v) || v.Target.IsZero() {
			continue
		}
		target := reflect.Indirect(v.Target)
		if target.Kind() == reflect.String {
			given = append(given, target.String())
		} else if list, ok := target.Interface().([]string); ok {
			given = append(given, list...)
		}
	}
	return given
}

func isOutput(v *kong.Value) bool { return slices.Contains(outputFlags, v.Name) }

func isInput(v *kong.Value) bool {
	return !isOutput(v) && v.Enum == "" && !slices.Contains(notInputs, v.Name)
}

// protectFiles refuses an output that would replace an input or another output.
func protectFiles(parsed *kong.Context) error {
	// A command may read standard input without being told to.
	outputs, inputs := valuesOf(parsed, isOutput), append(valuesOf(parsed, isInput), input.Stdin)
	for i, out := range outputs {
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return sameDestination(out, other) }) {
			return fmt.Errorf("%s is named for two outputs, and one would be lost; give each its own file", out)
		}
		if err := refuseOverwrite(out, inputs...); err != nil {
			return err
		}
	}
	return nil
}

// sameDestination reports whether two paths lead to one file, which need not exist yet. A device can take both.
func sameDestination(a, b string) bool {
	if target, err := os.Stat(a); err == nil {
		return target.Mode().IsRegular() && isFile(b, target)
	}
	folder, err := os.Stat(filepath.Dir(a))
	return err == nil && isFile(filepath.Dir(b), folder) && filepath.Base(a) == filepath.Base(b)
}

func isFile(path string, target os.FileInfo) bool {
	info, err := os.Stat(path)
	if path == input.Stdin {
		info, err = os.Stdin.Stat()
	}
	return err == nil && os.SameFile(info, target)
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
			switch {
			case !f.InFolder && isFile(f.Path, target):
				return fmt.Errorf("%s is an input too, and would be lost; write to another file", out)
			case f.Size == target.Size() && isFile(f.Path, target):
				return fmt.Errorf("%s is an input too, because it is in the folder %s; write outside that folder, or remove the file", out, path)
			}
		}
	}
	return nil
}
