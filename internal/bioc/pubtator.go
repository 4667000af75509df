package bioc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
)

// A PubTator file has these lines for each article, with tabs between the fields of the last two kinds:
//
//	ID|t|Title
//	ID|a|Abstract
//	ID  start  end  words  type  [ids  [the parts of a composite mention]]
//	ID  relation  id  id  [Novel or No]
//
// Offsets count the title, one space, and the abstract.

// cutTextLine reads the line of a title or an abstract.
func cutTextLine(line string) (id string, isTitle bool, text string, ok bool) {
	id, rest, _ := strings.Cut(line, "|")
	part, text, found := strings.Cut(rest, "|")
	return strings.TrimSpace(id), part == "t", text, found && (part == "t" || part == "a") && id != "" && !strings.ContainsAny(strings.TrimSpace(id), "\t \"")
}

func isPubTator(head []byte) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	_, isTitle, _, ok := cutTextLine(string(first))
	return ok && isTitle
}

func readPubTator(name string, r io.Reader) iter.Seq2[Document, error] {
	return stream(name, r, func(r io.Reader, emit func(Document) error) error {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, 2*maxBytes)
		var d Document
		for number := 1; lines.Scan() && lines.Err() == nil; number++ {
			line := strings.TrimPrefix(lines.Text(), "\ufeff")
			id, isTitle, _, isText := cutTextLine(line)
			if isText && isTitle {
				if d.ID != "" {
					if err := emit(d); err != nil {
						return err
					}
				}
				d = Document{ID: id}
			}
			if err := d.addLine(line, number); err != nil {
				return &input.LineError{Line: number, Err: err}
			}
		}
		if lines.Err() != nil {
			return lines.Err()
		}
		return emit(d)
	})
}

var errLine = errors.New("not a line of this article in PubTator's format: ID|t|title, ID|a|abstract, " +
	"or, split by tabs, ID start end words type id, or ID relation id id")

func (d *Document) addLine(line string, number int) error {
	id, _, text, isText := cutTextLine(line)
	if strings.Contains(strings.TrimSpace(line), "\r") {
		return errors.New("lines end in a carriage return alone; save the file with Unix or Windows line ends")
	}
	if isText && id == d.ID {
		offset := d.nextOffset
		d.nextOffset += utf8.RuneCountInString(text) + 1
		return d.addPassage(offset, text)
	}
	if strings.TrimSpace(line) == "" {
		return nil
	}
	fields := strings.Split(line, "\t")
	if len(fields) < 4 || strings.TrimSpace(fields[0]) != d.ID {
		return errLine
	}
	given := len(fields)
	fields = append(fields, "", "")
	start, startErr := strconv.Atoi(fields[1])
	end, endErr := strconv.Atoi(fields[2])
	switch {
	case startErr != nil:
		novelty := strings.TrimSpace(fields[4])
		d.relations = append(d.relations, Relation{Type: fields[1], from: fields[2], to: fields[3], Undirected: novelty == "Novel" || novelty == "No", line: number})
	case endErr != nil || given < 5:
		return errLine
	default:
		d.annotations = append(d.annotations, annotation{start: start, end: end, line: number, text: fields[3], kind: fields[4], ids: fields[5]})
	}
	return nil
}
