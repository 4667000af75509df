package conllu

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/factmill/factmill/nlp"
)

// sentence is the rows read since the last blank line.
type sentence struct {
	written    string // its "# text"
	words      []word
	multiwords []multiword
}

type word struct {
	nlp.Token
	form  string
	name  string // such as B-PER
	glued bool   // no space follows
	line  int
	depth int // 1 for the root
}

// multiword is a token that stands for the words [first, end).
type multiword struct {
	word
	first, end int
}

// The columns that are read.
const (
	idColumn, formColumn, lemmaColumn, tagColumn = 0, 1, 2, 3
	headColumn, depColumn, miscColumn, columns   = 6, 7, 9, 10
)

func (s *sentence) addRow(row string, line int) error {
	cells := strings.Split(strings.TrimRight(row, "\t "), "\t")
	if len(cells) == 1 {
		cells = strings.Fields(row) // An editor has turned the tabs into spaces.
	}
	if len(cells) != columns {
		return fmt.Errorf("expected the 10 tab-separated columns of CoNLL-U, found %d", len(cells))
	}
	id := cells[idColumn]
	if strings.Contains(id, ".") {
		return nil
	}
	w := word{form: strings.TrimSpace(cells[formColumn]), line: line}
	if w.form == "" { // spaCy makes tokens of white space.
		w.form = "_"
	}
	w.readMisc(cells[miscColumn])
	from, to, isRange := strings.Cut(id, "-")
	if from != strconv.Itoa(len(s.words)+1) {
		return fmt.Errorf("expected word %d, found the ID %q; a blank line must follow each sentence", len(s.words)+1, id)
	}
	if isRange {
		end, err := strconv.Atoi(to)
		if n := len(s.multiwords); err != nil || end <= len(s.words) || n > 0 && s.multiwords[n-1].end > len(s.words) {
			return fmt.Errorf("%q is not a range of the words that follow", id)
		}
		s.multiwords = append(s.multiwords, multiword{w, len(s.words), end})
		return nil
	}
	if len(s.words) == maxWords {
		return fmt.Errorf("the sentence is over the limit of %d words; split it", maxWords)
	}
	err := w.readLabels(cells)
	s.words = append(s.words, w)
	return err
}

func (w *word) readMisc(misc string) {
	for item := range strings.SplitSeq(misc, "|") {
		switch key, value, _ := strings.Cut(item, "="); key {
		case "SpaceAfter":
			w.glued = value == "No"
		case "NER", "ner":
			w.name = value
		}
	}
}

func (w *word) readLabels(cells []string) error {
	head, err := strconv.ParseUint(cells[headColumn], 10, 30)
	if err != nil {
		return fmt.Errorf("the HEAD %q is not a word's number; the file must hold dependency trees", cells[headColumn])
	}
	w.Head = int32(head) - 1
	w.Lemma = strings.Clone(cells[lemmaColumn])
	if w.Lemma == "_" || w.Lemma == "" {
		w.Lemma = strings.Clone(w.form)
	}
	var known bool
	tag, dep := strings.ToUpper(cells[tagColumn]), strings.ToLower(cells[depColumn])
	w.Tag, known = nlp.ParseTag(tag)
	if !known && tag != "_" && tag != "SPACE" {
		return fmt.Errorf("%q is not a universal part-of-speech tag; the file must follow Universal Dependencies 2", cells[tagColumn])
	}
	w.Dep, known = nlp.ParseDep(dep)
	if !known && dep != "_" {
		return fmt.Errorf("%q is not a universal relation; the file must follow Universal Dependencies 2", cells[depColumn])
	}
	return nil
}

// checkTree sets each word's depth. If the heads form no tree it returns an error and its line.
func (s *sentence) checkTree() (line int, err error) {
	if n := len(s.multiwords); n > 0 && s.multiwords[n-1].end > len(s.words) {
		return s.multiwords[n-1].line, errors.New("the range goes past the end of the sentence")
	}
	roots := 0
	for _, w := range s.words {
		if int(w.Head) >= len(s.words) {
			return w.line, fmt.Errorf("the HEAD %d is past the end of the sentence, which has %d words", w.Head+1, len(s.words))
		}
		if w.Head < 0 {
			roots++
			if roots > 1 {
				return w.line, errors.New("this is the sentence's second root; only one word may have the HEAD 0")
			}
		}
	}
	for i := range s.words {
		if s.depth(int32(i)) < 0 {
			return s.words[i].line, errors.New("the heads above this word form a cycle; they must lead to the HEAD 0")
		}
	}
	return 0, nil
}

// depth returns the depth of word i, or a negative number if it hangs from a cycle.
func (s *sentence) depth(i int32) int {
	if i < 0 {
		return 0
	}
	w := &s.words[i]
	if w.depth == 0 {
		w.depth = -2 * maxWords
		w.depth = s.depth(w.Head) + 1
	}
	return w.depth
}

// joinMultiwords glues together the words of each multiword token, or makes
// them one word if they do not spell it.
func (s *sentence) joinMultiwords() {
	if len(s.multiwords) == 0 {
		return
	}
	var joined []word
	moved := make([]int32, 0, len(s.words)) // the new index of each word
	keep := func(end int) {
		for len(moved) < end {
			joined, moved = append(joined, s.words[len(moved)]), append(moved, int32(len(joined)))
		}
	}
	for _, m := range s.multiwords {
		keep(m.first)
		rest, highest := m.form, s.words[m.first]
		for i := m.first; i < m.end; i++ {
			w := &s.words[i]
			w.glued = m.glued || i < m.end-1
			if after, ok := strings.CutPrefix(rest, w.form); ok {
				rest = after
			} else {
				rest = "\t" // which no form holds
			}
			if w.depth < highest.depth {
				highest = *w
			}
		}
		if rest != "" {
			for len(moved) < m.end {
				moved = append(moved, int32(len(joined)))
			}
			highest.form, highest.glued = m.form, m.glued
			joined = append(joined, highest)
		}
	}
	keep(len(s.words))
	for i := range joined {
		if w := &joined[i]; w.Head >= 0 {
			w.Head = moved[w.Head]
		}
	}
	s.words = joined
}

// place appends the sentence to text and returns its tokens. Spaces follow
// "# text" as far as that agrees with the words, and then SpaceAfter.
func (s *sentence) place(text []byte) ([]byte, []nlp.Token) {
	tokens, written := make([]nlp.Token, len(s.words)), s.written
	for i, w := range s.words {
		trimmed := strings.TrimLeftFunc(written, unicode.IsSpace)
		if rest, agrees := strings.CutPrefix(trimmed, w.form); agrees {
			text, written = append(text, written[:len(written)-len(trimmed)]...), rest
		} else {
			written = ""
			if i > 0 && !s.words[i-1].glued {
				text = append(text, ' ')
			}
		}
		w.Start = int32(len(text))
		text = append(text, w.form...)
		w.End = int32(len(text))
		tokens[i] = w.Token
	}
	return text, tokens
}
