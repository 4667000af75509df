// Package conllu reads CoNLL-U, the format of Universal Dependencies, into
// parsed documents whose tokens are spans of a rebuilt text. Treebanks for
// training and other parsers' output for extraction both come in this way.
package conllu

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
	"github.com/factmill/factmill/nlp"
)

// Document is the sentences from one "# newdoc" to the next. In its text a line
// break ends a paragraph, and a space ends any other sentence.
type Document struct {
	ID string // empty if the file gives none
	*nlp.Doc
}

const (
	maxLine     = 1 << 20
	maxWords    = 10_000  // in a sentence
	maxDocument = 8 << 20 // bytes of text; a longer one goes on in a new Document
)

// ReadFile streams the documents of a file, which may be compressed. To hold none is an error.
func ReadFile(path string) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		r, err := input.Open(path)
		if err != nil {
			yield(Document{}, err)
			return
		}
		defer r.Close() //nolint:errcheck // Only read from.
		empty := true
		for doc, err := range Read(path, input.Text(r)) {
			empty = false
			if !yield(doc, err) {
				return
			}
		}
		if empty {
			yield(Document{}, fmt.Errorf("%s holds no sentences; give a treebank in CoNLL-U", path))
		}
	}
}

// Read streams the documents of r, which is UTF-8. Errors begin with name and the line.
//
// Empty nodes are left out. A multiword token whose words do not spell it,
// such as French "du", becomes one token with the labels of its highest word.
// Names come from NER= or ner= in the last column or, in a file that has none,
// from runs of proper nouns.
func Read(name string, r io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, maxLine)
		b := builder{yield: yield}
		var err error
		for err == nil && lines.Scan() {
			b.line++
			err = b.add(lines.Text())
		}
		if lines.Err() != nil { // and that is why the last line looked wrong
			b.line, err = b.line+1, lines.Err()
		}
		if errors.Is(err, bufio.ErrTooLong) {
			err = errors.New("the line is over the limit of 1 MiB; is this CoNLL-U?")
		}
		if err == nil {
			err = b.endSentence()
		}
		if err == nil {
			err = b.endDocument()
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Document{}, fmt.Errorf("%s:%d: %w", name, b.line, err))
		}
	}
}

var errStopped = errors.New("the caller wants no more")

// builder gathers lines into sentences and sentences into documents.
type builder struct {
	yield    func(Document, error) bool
	line     int
	hasNames bool

	id        string
	text      []byte
	sentences []nlp.Sentence
	newPar    bool
	glued     bool // the last sentence has no space after it

	sentence
}

func (b *builder) add(line string) error {
	if !utf8.ValidString(line) {
		return input.ErrNotUTF8
	}
	if strings.TrimSpace(line) == "" {
		return b.endSentence()
	}
	comment, ok := strings.CutPrefix(line, "#")
	if !ok {
		return b.addRow(line, b.line)
	}
	key, value, _ := strings.Cut(comment, "=")
	switch strings.TrimSpace(key) {
	case "text":
		b.written = strings.TrimSpace(value)
	case "newpar", "newpar id":
		b.newPar = true
	case "newdoc", "newdoc id", "newdoc_id":
		if err := b.endDocument(); err != nil {
			return err
		}
		b.id = strings.TrimSpace(value)
	}
	return nil
}

func (b *builder) endSentence() error {
	if len(b.words) == 0 {
		return nil
	}
	if line, err := b.checkTree(); err != nil {
		b.line = line
		return err
	}
	if len(b.text) > maxDocument {
		if err := b.endDocument(); err != nil {
			return err
		}
	}
	b.joinMultiwords()
	if len(b.text) > 0 && b.newPar {
		b.text = append(b.text, '\n')
	} else if len(b.text) > 0 && !b.glued {
		b.text = append(b.text, ' ')
	}
	var s nlp.Sentence
	b.text, s.Tokens = b.place(b.text)
	s.Start, s.End, s.Names = s.Tokens[0].Start, s.Tokens[len(s.Tokens)-1].End, labelledNames(b.words)
	b.sentences, b.hasNames = append(b.sentences, s), b.hasNames || len(s.Names) > 0
	b.newPar, b.glued, b.sentence = false, b.words[len(b.words)-1].glued, sentence{words: b.words[:0]}
	return nil
}

func (b *builder) endDocument() error {
	if len(b.sentences) == 0 {
		return nil
	}
	for i := range b.sentences {
		if s := &b.sentences[i]; !b.hasNames {
			s.Names = properNouns(s.Tokens)
		}
	}
	doc := Document{b.id, &nlp.Doc{Text: string(b.text), Sentences: b.sentences}}
	b.text, b.sentences = b.text[:0], nil
	if !b.yield(doc, nil) {
		return errStopped
	}
	return nil
}
