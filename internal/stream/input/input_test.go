package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func unpack(name string, packed []byte) ([]byte, error) {
	r, err := Decompress(name, bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(r)
	return plain, errors.Join(err, r.Close())
}

func TestDecompress(t *testing.T) {
	bz2, plain := streams(t)
	var gz bytes.Buffer
	for _, member := range [][]byte{plain[:100], plain[100:]} {
		w := gzip.NewWriter(&gz)
		if _, err := w.Write(member); errors.Join(err, w.Close()) != nil {
			t.Fatal(err)
		}
	}
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, packed := range map[string][]byte{"f.GZ": gz.Bytes(), "f.bz2": bz2, "f.zst": encoder.EncodeAll(plain, nil)} {
		for _, as := range []string{name, "standard input"} {
			if got, err := unpack(as, packed); err != nil || !bytes.Equal(got, plain) {
				t.Errorf("%s as %s: got %d bytes and %v", name, as, len(got), err)
			}
		}
		if _, err := unpack(name, packed[:len(packed)-5]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("%s cut short: got %v", name, err)
		}
		for _, wrong := range []string{"", "plain text"} {
			if _, err := unpack(name, []byte(wrong)); err == nil {
				t.Errorf("%s holding %q: no error", name, wrong)
			}
		}
		if Stem("d/"+name) != "d/f" {
			t.Errorf("the stem of %s is %q", name, Stem("d/"+name))
		}
	}
}

func TestTextFollowsTheByteOrderMark(t *testing.T) {
	for _, stored := range []string{"é\n", "\ufeffé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		if got, err := io.ReadAll(Text(strings.NewReader(stored))); err != nil || string(got) != "é\n" {
			t.Errorf("%q gave %q and %v", stored, got, err)
		}
	}
}
