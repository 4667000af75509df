// Package testenv finds the data and programs that some tests need. Where one is
// absent the test skips with a reason, except under .ci/run, where it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Shared returns the path of rel in the folder of public data and acceptance cases, which FACTMILL_SHARED names.
func Shared(t testing.TB, rel string) string {
	t.Helper()
	return within(t, "FACTMILL_SHARED", rel)
}

// Encoder returns the folder of a model from Hugging Face, named as owner/model, in the folder that FACTMILL_ENCODERS names.
func Encoder(t testing.TB, name string) string {
	t.Helper()
	return within(t, "FACTMILL_ENCODERS", name)
}

func within(t testing.TB, variable, rel string) string {
	t.Helper()
	root := os.Getenv(variable)
	path := filepath.Join(root, rel)
	if _, err := os.Stat(path); root == "" || err != nil {
		missing(t, rel+" is not in the folder that "+variable+" names")
	}
	return path
}

// Program returns the path of a program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" is not on PATH")
	}
	return path
}

// PythonWith returns the path of a Python that can import a module.
func PythonWith(t testing.TB, module string) string {
	t.Helper()
	python := Program(t, "python3")
	if exec.Command(python, "-c", "import "+module).Run() != nil {
		missing(t, "python3 cannot import "+module)
	}
	return python
}

func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("FACTMILL_CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
