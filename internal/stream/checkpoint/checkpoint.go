// Package checkpoint lets a killed run resume. Each piece of work is stored under a hash of all
// that went into it, so a changed input or setting simply finds nothing, and no list of what is
// done can go stale. A file is the data and then its CRC-32, and appears only when whole.
package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/factmill/factmill/internal/stream/output"
)

const extension = ".checkpoint"

// lifetime is how long a checkpoint outlasts its last use. One that a run has no use for may be another job's.
const lifetime = 14 * 24 * time.Hour

var executable = os.Executable

// Store is a folder of checkpoints. A nil Store keeps nothing.
type Store struct {
	dir     string
	program string
	opened  time.Time
}

// Open returns the store in dir, or nil if dir is empty.
func Open(dir string) (*Store, error) {
	if dir == "" {
		return nil, nil
	}
	// Another build may compute other results from the same inputs.
	program, err := executable()
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, opened: time.Now()}
	if s.program, err = Digest(func(w io.Writer) error { return CopyFile(w, program) }); err != nil {
		return nil, err
	}
	return s, os.MkdirAll(dir, 0o777)
}

// CopyFile writes a file's contents, as part of a key.
func CopyFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return errors.Join(err, file.Close())
}

// Digest returns a hash of what write writes.
func Digest(write func(io.Writer) error) (string, error) {
	h := sha256.New()
	err := write(h)
	return hex.EncodeToString(h.Sum(nil)[:16]), err
}

// Do returns what compute returned for the same inputs in an earlier run, or else calls it and stores the result.
// inputs writes all that the result depends on.
func (s *Store) Do(stage string, inputs func(io.Writer) error, compute func() ([]byte, error)) ([]byte, error) {
	slot, err := s.Slot(stage, inputs)
	if err != nil {
		return nil, err
	}
	data, ok := slot.Load()
	if ok {
		return data, nil
	}
	if data, err = compute(); err != nil {
		return nil, err
	}
	return data, slot.Save(data)
}

// Slot is the place of one piece of work. The zero Slot keeps nothing.
type Slot struct{ path string }

// Slot returns the place for work that depends on what inputs writes.
func (s *Store) Slot(stage string, inputs func(io.Writer) error) (Slot, error) {
	if s == nil {
		return Slot{}, nil
	}
	key, err := Digest(func(w io.Writer) error {
		_, err := io.WriteString(w, s.program)
		return errors.Join(err, inputs(w))
	})
	return Slot{filepath.Join(s.dir, stage+"-"+key+extension)}, err
}

// Load returns what was last saved, if it is whole.
func (s Slot) Load() ([]byte, bool) {
	if s.path == "" {
		return nil, false
	}
	_ = os.Chtimes(s.path, time.Time{}, time.Now()) // If it is there, this tells Sweep that it is in use.
	data, err := os.ReadFile(s.path)
	end := len(data) - 4
	if err != nil || end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, false
	}
	return data[:end], true
}

// Save replaces what the slot holds.
func (s Slot) Save(data []byte) error {
	if s.path == "" {
		return nil
	}
	err := output.Replace(s.path, 0o666, func(w io.Writer) error {
		_, err := w.Write(data)
		return errors.Join(err, binary.Write(w, binary.LittleEndian, crc32.ChecksumIEEE(data)))
	})
	if err != nil {
		return fmt.Errorf("cannot keep a checkpoint; make room and run the same command to resume: %w", err)
	}
	return nil
}

// Sweep removes the checkpoints of the given stages that have outlived their use, and any that a killed run left half written.
func (s *Store) Sweep(stages ...string) error {
	if s == nil {
		return nil
	}
	entries, err := os.ReadDir(s.dir)
	for _, stage := range stages {
		output.RemoveAbandoned(s.dir, stage+"-")
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), stage+"-") || filepath.Ext(entry.Name()) != extension {
				continue
			}
			if info, err := entry.Info(); err == nil && s.opened.Sub(info.ModTime()) > lifetime {
				_ = os.Remove(filepath.Join(s.dir, entry.Name())) // Another run may have been first.
			}
		}
	}
	return err
}
