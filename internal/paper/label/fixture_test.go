package label

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv/kbtest"
	"github.com/factmill/factmill/internal/train/sample"
	"github.com/factmill/factmill/kb"
	"github.com/factmill/factmill/nlp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// page makes a document with a fixed parse. A token is word/TAG/head/relation or word/TAG/head/relation/lemma,
// with heads counted from 1. Each run of proper nouns is a name: a person's, unless it is an object of a preposition.
func page(title string, sentences ...string) corpus.Document {
	parse := new(nlp.Doc)
	for _, spec := range sentences {
		s := nlp.Sentence{Start: int32(len(parse.Text))}
		for i, token := range strings.Fields(spec) {
			f := strings.Split(token, "/")
			t := nlp.Token{Start: int32(len(parse.Text)), End: int32(len(parse.Text) + len(f[0])), Head: int32(must(strconv.Atoi(f[2])) - 1), Lemma: append(f, f[0])[4]}
			t.Tag, _ = nlp.ParseTag(f[1])
			t.Dep, _ = nlp.ParseDep(f[3])
			parse.Text, s.Tokens, s.End = parse.Text+f[0]+" ", append(s.Tokens, t), t.End
			if t.Tag != nlp.PROPN {
				continue
			}
			if len(s.Names) == 0 || int(s.Names[len(s.Names)-1].End) != i {
				s.Names = append(s.Names, nlp.Name{Start: int32(i)})
			}
			name := &s.Names[len(s.Names)-1]
			if name.End = int32(i + 1); t.Dep == nlp.Obl || t.Dep == nlp.Nmod {
				name.Kind = nlp.Place
			}
		}
		parse.Sentences = append(parse.Sentences, s)
	}
	return corpus.Document{ID: title, Title: title, Text: parse.Text, Parse: parse}
}

// openKB builds a KB from rows whose cells are split by commas.
func openKB(t testing.TB, statements, names string) *kb.KB {
	t.Helper()
	return kbtest.Open(t, "subject,property,object\n"+statements, "id,label,aliases,title\n"+names)
}

func labellerOf(t *testing.T, k *kb.KB, o Options, docs ...corpus.Document) *Labeller {
	t.Helper()
	var pages []*sample.Member
	for _, doc := range docs {
		pages = append(pages, &sample.Member{Document: doc})
	}
	return must(New(t.Context(), k, parallel.Values(pages), o, 2))
}

// pairsOf returns a labeller's pairs as sorted ids, each pair in one direction only.
func pairsOf(t *testing.T, k *kb.KB, l *Labeller) string {
	t.Helper()
	var ids []string
	for _, p := range must(l.pairs(t.Context(), 1)) {
		if k.ID(p.Subject) < k.ID(p.Object) {
			ids = append(ids, k.ID(p.Subject)+"-"+k.ID(p.Object))
		}
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}
