package nlp

import (
	"io"
	"strconv"
	"strings"
	"unicode"
)

// nameCodes are the usual codes of the kinds of name.
var nameCodes = [...]string{Person: "PER", Organisation: "ORG", Place: "LOC", Other: "MISC"}

// WriteCoNLLU writes d as one CoNLL-U document. Names go in the last column,
// as NER=B-PER and NER=I-PER, with the kinds PER, ORG, LOC and MISC.
func WriteCoNLLU(w io.Writer, id string, d *Doc) error {
	const flushAt = 64 << 10
	var buf []byte
	if spare, ok := w.(interface{ AvailableBuffer() []byte }); ok {
		buf = spare.AvailableBuffer()
	}
	id = strings.Join(strings.Fields(id), " ")
	sentenceID := strings.Map(func(r rune) rune {
		if r == ' ' || r == '/' { // which the format reserves
			return '_'
		}
		return r
	}, id)
	for i := range d.Sentences {
		s := &d.Sentences[i]
		if i == 0 {
			buf = append(append(append(buf, "# newdoc id = "...), id...), '\n')
		}
		if i == 0 || strings.Contains(d.Text[d.Sentences[i-1].End:s.Start], "\n") {
			buf = append(buf, "# newpar\n"...)
		}
		buf = append(append(append(buf, "# sent_id = "...), sentenceID...), '-')
		buf = append(appendNumber(buf, i+1), "\n# text = "...)
		buf = append(appendTokens(appendText(buf, d, s), d, s), '\n')
		if len(buf) >= flushAt || i == len(d.Sentences)-1 {
			if _, err := w.Write(buf); err != nil {
				return err
			}
			buf = nil
		}
	}
	return nil
}

// appendText appends the sentence on one line, with a space for whatever lies between two tokens.
func appendText(buf []byte, d *Doc, s *Sentence) []byte {
	from := s.Start
	for i, t := range s.Tokens[1:] {
		if end := s.Tokens[i].End; end != t.Start && (end+1 != t.Start || d.Text[end] != ' ') {
			buf, from = append(append(buf, d.Text[from:end]...), ' '), t.Start
		}
	}
	return append(append(buf, d.Text[from:s.End]...), '\n')
}

func appendTokens(buf []byte, d *Doc, s *Sentence) []byte {
	names := s.Names
	for i, t := range s.Tokens {
		buf = append(appendNumber(buf, i+1), '\t')
		buf = append(append(buf, d.Word(t)...), '\t')
		buf = append(append(buf, t.Lemma...), '\t')
		buf = append(append(buf, t.Tag.String()...), "\t_\t_\t"...)
		buf = append(appendNumber(buf, int(t.Head+1)), '\t')
		buf = append(append(buf, t.Dep.String()...), "\t_\t"...)
		if len(names) > 0 && int(names[0].End) == i {
			names = names[1:]
		}
		named := len(names) > 0 && int(names[0].Start) <= i
		if named {
			prefix := "NER=I-"
			if int(names[0].Start) == i {
				prefix = "NER=B-"
			}
			buf = append(append(buf, prefix...), nameCodes[names[0].Kind]...)
		}
		switch glued := isGlued(d, s, i); {
		case glued && named:
			buf = append(buf, "|SpaceAfter=No"...)
		case glued:
			buf = append(buf, "SpaceAfter=No"...)
		case !named:
			buf = append(buf, '_')
		}
		buf = append(buf, '\n')
	}
	return buf
}

// isGlued reports whether something follows token i with no space between.
func isGlued(d *Doc, s *Sentence, i int) bool {
	if i+1 < len(s.Tokens) {
		return s.Tokens[i+1].Start == s.Tokens[i].End
	}
	for _, r := range d.Text[s.End:] {
		return !unicode.IsSpace(r)
	}
	return false
}

func appendNumber(buf []byte, n int) []byte { return strconv.AppendInt(buf, int64(n), 10) }
