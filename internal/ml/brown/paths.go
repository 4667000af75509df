package brown

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/factmill/factmill/internal/stream/input"
)

// Word is a line of a paths file.
type Word struct {
	Path  Path
	Text  string
	Count int64
}

// Write writes words in the paths format of Liang's wcluster: bits, word and count, split by tabs.
func Write(w io.Writer, words []Word) error {
	for _, word := range words {
		if _, err := fmt.Fprintf(w, "%s\t%s\t%d\n", word.Path, word.Text, word.Count); err != nil {
			return err
		}
	}
	return nil
}

// Load reads a paths file, or returns the built-in table when the name is empty.
// Counts may be missing, and spaces may stand for the tabs.
func Load(name string) (*Table, error) {
	if name == "" {
		return English(), nil
	}
	r, err := input.Open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // Only read from.
	var words []Word
	lines := bufio.NewScanner(input.Text(r))
	for n := 1; lines.Scan(); n++ {
		fields := strings.FieldsFunc(lines.Text(), func(r rune) bool { return r == '\t' || r == ' ' })
		if len(fields) == 0 {
			continue
		}
		if len(fields) < 2 || strings.Trim(fields[0], "01") != "" {
			return nil, fmt.Errorf("%s:%d: expected bits, a word and a count, as in \"0110\\tcity\\t52\"; factmill clusters writes such files", name, n)
		}
		words = append(words, Word{Path: parsePath(fields[0]), Text: fields[1]})
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s holds no clusters; factmill clusters makes them", name)
	}
	t, err := NewTable(words)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func parsePath(turns string) Path {
	p := Path(1)
	for i := range len(turns) {
		p = p.turn(turns[i] - '0')
	}
	return p
}

// turn returns the path of a child. Below maxDepth, a child shares its parent's path.
func (p Path) turn(bit byte) Path {
	if p.depth() == maxDepth {
		return p
	}
	return p<<1 | Path(bit)
}
