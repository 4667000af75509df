package merge

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"

	"github.com/factmill/factmill/internal/ml/classify"
	"github.com/factmill/factmill/internal/pipeline/score"
)

// ErrOtherModel is returned for a line that was mapped with another model, whose records mean other things.
var ErrOtherModel = errors.New("`factmill map` wrote this with another model, schema or KB, or it is cut short; give map and reduce the same --model, --schema and --kb")

// Lines turns records into lines of text and back, for a cluster. A line is the record's key,
// a tab, and in base 64 its value and a stamp of the model.
type Lines struct {
	stamp   [4]byte
	scratch []byte
}

// NewLines returns the Lines of an engine, for one goroutine.
func NewLines(e *score.Engine) *Lines {
	stamp, l := e.Model.Checksum, &Lines{}
	for _, p := range e.Properties {
		stamp = classify.Join(stamp, classify.Hash(p.ID))
	}
	binary.LittleEndian.PutUint32(l.stamp[:], stamp)
	return l
}

// Append appends a record as a line.
func (l *Lines) Append(line, record []byte) []byte {
	split := bytes.IndexByte(record, '\t') + 1
	l.scratch = append(append(l.scratch[:0], record[split:]...), l.stamp[:]...)
	return append(base64.RawStdEncoding.AppendEncode(append(line, record[:split]...), l.scratch), '\n')
}

// Record undoes Append, given the line without its end. The record is valid until the next call.
func (l *Lines) Record(line []byte) (_ []byte, err error) {
	split := bytes.IndexByte(line, '\t') + 1
	l.scratch, err = base64.RawStdEncoding.AppendDecode(append(l.scratch[:0], line[:split]...), line[split:])
	if split == 0 || err != nil {
		return nil, errRecord
	}
	record, ok := bytes.CutSuffix(l.scratch, l.stamp[:])
	if !ok {
		return nil, ErrOtherModel
	}
	return record, nil
}
