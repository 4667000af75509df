package weights

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheLayout(t *testing.T) {
	file := Append([]byte("x"), "KIND", 2, Section{"ab", []byte{7, 8}})[1:]
	want := "KIND\x02\x00\x00\x00" + string(file[8:12]) + "\x01\x00\x00\x00" + "\x02\x00\x00\x00ab\x02\x00\x00\x00\x00\x00\x00\x00" + strings.Repeat("\x00", 34) + "\x07\x08"
	if string(file) != want {
		t.Fatalf("got %q, want %q", file, want)
	}
	f, err := Open(file, "KIND")
	if err != nil || &f.Section("ab")[0] != &file[64] || f.Section("other") != nil {
		t.Fatalf("the section is not used where it lies: %v, %v", f, err)
	}
	if _, err := Open(file, "ELSE"); !errors.Is(err, ErrOtherKind) {
		t.Errorf("another magic gives %v", err)
	}
}

func TestAFileOpensOnlyWhenWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sections []Section
		for _, name := range rapid.SliceOfNDistinct(rapid.String(), 0, 4, rapid.ID).Draw(t, "names") {
			sections = append(sections, Section{name, rapid.SliceOf(rapid.Byte()).Draw(t, "data")})
		}
		file := Append(nil, "KIND", 3, sections...)
		f, err := Open(file, "KIND")
		if err != nil || f.Version != 3 || len(f.Sections) != len(sections) {
			t.Fatal(f, err)
		}
		for _, s := range sections {
			if got := f.Section(s.Name); got == nil || !bytes.Equal(got, s.Data) {
				t.Fatalf("%q holds %v, want %v", s.Name, got, s.Data)
			}
		}
		at := rapid.IntRange(4, len(file)-1).Draw(t, "at")
		if _, err := OpenBuiltIn(file[:at], "KIND"); !errors.Is(err, ErrDamaged) {
			t.Fatalf("a cut file gives %v", err)
		}
		file[at] ^= rapid.ByteMin(1).Draw(t, "change")
		if _, err := Open(file, "KIND"); !errors.Is(err, ErrDamaged) {
			t.Fatalf("a changed file gives %v", err)
		}
	})
}

func TestAnArrayIsReadAtAnyAddress(t *testing.T) {
	want := []float32{1, -2.5, 3e9}
	for offset := range 4 {
		if got := Array[float32](Pack(make([]byte, offset), want)[offset:]); !slices.Equal(got, want) {
			t.Errorf("at offset %d: %v", offset, got)
		}
	}
}
