package kb

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

const versionOne = "testdata/version1.kb"

func TestVersionOneIsStillRead(t *testing.T) {
	k := open(t, string(must(os.ReadFile(versionOne))))
	equal(t, dump(k), dump(sample(t)))
	equal(t, k.named("red mara"), []string{"Q1:2"})
	equal(t, found(k.ByTitle("Esk")), k.entity("Q2"))
	equal(t, k.Continues(NameKey("Red")), true)
	equal(t, k.Dates(0), sample(t).Dates(0))
	equal(t, k.Schema(k.property("P19")), Schema{Count: 2, SingleValued: true, SubjectClasses: []Entity{k.entity("Q5")}})
}

func TestDamageIsRefusedByName(t *testing.T) {
	sound, path := must(os.ReadFile(versionOne)), save(t.TempDir(), "")[0]
	refusal := func(data []byte) string {
		must(0, os.WriteFile(path, data, 0o600))
		k, err := Open(t.Context(), []string{path}, Options{})
		if err = errors.Join(err, k.Close()); err == nil || !strings.Contains(err.Error(), path) {
			t.Fatalf("got %v", err)
		}
		return err.Error()
	}
	for i := 0; i < len(sound); i += 7 {
		flipped := slices.Clone(sound)
		flipped[i] ^= 1
		refusal(flipped)
		refusal(sound[:i])
	}
	newer := slices.Clone(sound)
	newer[len(magic)] = version + 1
	equal(t, strings.Contains(refusal(newer), "upgrade factmill"), true)
}

func TestLargeFilesAreCheckedAsTheyAreRead(t *testing.T) {
	defer func(size int) { checkAtOpen = size }(checkAtOpen)
	checkAtOpen = 0
	filler := strings.Repeat("x", 3*blockSize)
	sound := build(t.TempDir(), Options{}, facts("a p b"), "id,label\nb,"+filler+"MARK"+filler+"\n")
	k := open(t, strings.Replace(sound, "MARK", "MORK", 1))
	equal(t, k.Has(0, 0, 1), true)
	equal(t, k.Err(), nil)
	equal(t, k.Label(1), "b")
	_, err := k.WriteTo(io.Discard)
	for _, err := range []error{k.Err(), err, k.Close()} {
		equal(t, errors.Is(err, errDamaged), true)
	}
}

func TestWritingOverAnOpenFile(t *testing.T) {
	defer func(size int) { checkAtOpen = size }(checkAtOpen)
	label := strings.Repeat("x", 3*blockSize)
	first, second := build(t.TempDir(), Options{}, facts("a p b"), "id,label\nb,"+label+"\n"), build(t.TempDir(), Options{}, facts("c p d"))
	for _, c := range []struct {
		checkAtOpen       int
		private, survives bool
	}{{checkAtOpen, false, true}, {0, true, true}, {0, false, false}} {
		checkAtOpen = c.checkAtOpen
		paths := save(t.TempDir(), first)
		k := must(Open(t.Context(), paths, Options{Private: c.private}))
		if err := os.WriteFile(paths[0], []byte(second), 0o600); err != nil { // Windows protects a mapped file.
			c.survives = true
		}
		if c.survives {
			equal(t, k.Label(1) == label, true)
		}
		_, err := k.WriteTo(io.Discard)
		equal(t, []bool{err == nil, k.Close() == nil}, []bool{c.survives, c.survives})
	}
}

// FuzzFile repairs the checksums of what it is given, to reach the checks behind them.
func FuzzFile(f *testing.F) {
	f.Add(must(os.ReadFile(versionOne)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) < headerSize+4 || len(data) > blockSize {
			return
		}
		data = slices.Clone(data)
		sums := data[len(data)-4:]
		binary.LittleEndian.PutUint32(sums, checksum(data[headerSize:len(data)-4]))
		binary.LittleEndian.PutUint32(data[len(magic)+4:], checksum(sums))
		binary.LittleEndian.PutUint32(data[headerSize-4:], checksum(data[:headerSize-4]))
		mapped := &file{data: data}
		if mapped.header.decode(data) != nil {
			return
		}
		k := newKB(mapped)
		if err := k.Dump(t.Context(), io.Discard); err != nil {
			t.Fatal(err)
		}
		k.Stats()
		k.Missing([]string{"Q1"}, []string{"Esk"})
		k.LookupProperty("place of birth")
		for e := range Entity(k.Entities()) {
			k.Named(NameKey(k.Label(e)))
			k.ByTitle(k.Title(e))
			for _, s := range k.In(e) {
				k.Allows(s.Entity, s.Property, e)
			}
		}
	})
}
