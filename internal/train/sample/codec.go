package sample

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/factmill/factmill/nlp"
)

// The encoding of a parse is a run of unsigned varints: the numbers of
// sentences, tokens and names, and then for each sentence its numbers of tokens
// and names, its tokens and its names. A token is its distance from the one
// before, its length, its head plus one, its tag, its relation, and its lemma:
// 0 for the word itself, or else one more than the bytes kept from the word,
// with the length and bytes of the rest. A name is its start, length and kind.

// AppendParse appends a compact encoding of d, without its text, to buf. It is
// meant for caches: the file that holds it supplies a version and a checksum.
func AppendParse(buf []byte, d *nlp.Doc) []byte {
	put := func(values ...int) {
		for _, v := range values {
			buf = binary.AppendUvarint(buf, uint64(v))
		}
	}
	var tokens, names int
	for _, s := range d.Sentences {
		tokens, names = tokens+len(s.Tokens), names+len(s.Names)
	}
	put(len(d.Sentences), tokens, names)
	var end int32
	for _, s := range d.Sentences {
		put(len(s.Tokens), len(s.Names))
		for _, t := range s.Tokens {
			put(int(t.Start-end), int(t.End-t.Start), int(t.Head+1), int(t.Tag), int(t.Dep))
			end = t.End
			word := d.Word(t)
			if t.Lemma == word {
				buf = append(buf, 0)
				continue
			}
			kept := 0
			for kept < min(len(word), len(t.Lemma)) && word[kept] == t.Lemma[kept] {
				kept++
			}
			put(kept+1, len(t.Lemma)-kept)
			buf = append(buf, t.Lemma[kept:]...)
		}
		for _, n := range s.Names {
			put(int(n.Start), int(n.End-n.Start), int(n.Kind))
		}
	}
	return buf
}

// ParseReader decodes one parse after another into the same memory.
type ParseReader struct {
	doc    nlp.Doc
	tokens []nlp.Token
	names  []nlp.Name
}

// Read decodes what AppendParse wrote for this text. The result is valid until the next call, and does not refer to data.
func (p *ParseReader) Read(text string, data []byte) (*nlp.Doc, error) {
	r, d := parseCursor{data: data, text: text}, &p.doc
	d.Text, d.Sentences = text, cleared(d.Sentences, r.next(len(data)))
	p.tokens, p.names = cleared(p.tokens, r.next(len(data))), cleared(p.names, r.next(len(data)))
	tokens, names := p.tokens, p.names
	for i := range d.Sentences {
		s, n, m := &d.Sentences[i], r.next(len(tokens)), r.next(len(names))
		if n == 0 || r.bad {
			return nil, errBadParse
		}
		s.Tokens, tokens = tokens[:n:n], tokens[n:]
		for j := range s.Tokens {
			r.token(&s.Tokens[j], n)
		}
		s.Start, s.End = s.Tokens[0].Start, s.Tokens[n-1].End
		if m > 0 {
			s.Names, names = names[:m:m], names[m:]
		}
		for j := range s.Names {
			start := r.next(n - 1)
			s.Names[j] = nlp.Name{Start: int32(start), End: int32(start + r.next(n-start)), Kind: nlp.NameKind(r.next(int(nlp.Other)))}
		}
	}
	if r.bad || len(r.data)+len(tokens)+len(names) > 0 {
		return nil, errBadParse
	}
	return d, nil
}

func cleared[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

var errBadParse = errors.New("the cached parse is damaged, or is of another text")

type parseCursor struct {
	data   []byte
	text   string
	end    int             // of the last token
	lemmas strings.Builder // those that are not in the text, so that they share allocations
	bad    bool
}

// next returns the next number, or 0 if there is none or it is above limit.
func (r *parseCursor) next(limit int) int {
	v, n := binary.Uvarint(r.data)
	if n <= 0 || v > uint64(limit) {
		r.bad = true
		return 0
	}
	r.data = r.data[n:]
	return int(v)
}

func (r *parseCursor) token(t *nlp.Token, sentenceLength int) {
	start := r.end + r.next(len(r.text)-r.end)
	r.end = start + r.next(len(r.text)-start)
	t.Start, t.End, t.Head = int32(start), int32(r.end), int32(r.next(sentenceLength)-1)
	t.Tag, t.Dep = nlp.Tag(r.next(int(nlp.VERB))), nlp.Dep(r.next(int(nlp.Xcomp)))
	t.Lemma = r.text[start:r.end]
	kept := r.next(len(t.Lemma)+1) - 1
	if kept < 0 {
		return
	}
	t.Lemma = t.Lemma[:kept]
	if n := r.next(len(r.data)); n > len(r.data) {
		r.bad = true
	} else if n > 0 {
		if r.lemmas.Cap()-r.lemmas.Len() < kept+n {
			r.lemmas.Reset()
			r.lemmas.Grow(kept + n + 128)
		}
		from := r.lemmas.Len()
		r.lemmas.WriteString(t.Lemma)
		r.lemmas.Write(r.data[:n])
		t.Lemma, r.data = r.lemmas.String()[from:], r.data[n:]
	}
}
