package fact

import (
	"encoding/json"
	"io"
	"iter"

	"github.com/factmill/factmill/internal/stream/input"
)

// MarshalJSON writes an empty id as null.
func (id ID) MarshalJSON() ([]byte, error) {
	if id == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(id))
}

// Read streams the facts of a JSON Lines file, which may be compressed, or of standard input for "-".
func Read(path string) iter.Seq2[Fact, error] {
	return input.Records(path, (*Fact).Check)
}

// Write writes facts as JSON Lines.
func Write(w io.Writer, facts iter.Seq2[Fact, error]) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for f, err := range facts {
		if err == nil {
			err = encoder.Encode(&f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
