// Package sample draws the documents that training sees, and keeps parsed pages: a sample's in memory, and any number in a Spool.
//
// The sample is the documents whose text has the least hash, up to a budget of bytes. So it does
// not depend on their order, a copied text counts once, and the sample of several samples is the
// sample of the whole, which lets a cluster draw it in parts.
package sample

import (
	"cmp"
	"container/heap"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/factmill/factmill/corpus"
)

// DefaultBytes is the usual budget: about twelve million words.
const DefaultBytes = 80 << 20

// Member is a document, with room for its parse.
type Member struct {
	corpus.Document
	Hash  uint64
	parse []byte
}

// Sample is a bounded set of pages in order of hash.
type Sample struct {
	Pages     []*Member
	Redirects []*Member
}

// Hash returns the hash of a text.
func Hash(text string) uint64 {
	sum := sha256.Sum256(unsafe.Slice(unsafe.StringData(text), len(text)))
	return binary.BigEndian.Uint64(sum[:])
}

// Draw samples docs. It passes every other document to rest, which may be nil. Redirects have a budget of their own, a quarter as large.
func Draw(docs iter.Seq2[corpus.Document, error], budget int, rest func(*Member) error) (*Sample, error) {
	pages, redirects := newDrawing(budget), newDrawing(budget/4)
	for doc, err := range docs {
		switch {
		case err != nil:
		case doc.Redirect != "":
			err = redirects.offer(&Member{Document: doc, Hash: Hash(doc.Title)}, nil)
		default:
			err = pages.offer(&Member{Document: doc, Hash: Hash(doc.Text)}, rest)
		}
		if err != nil {
			return nil, err
		}
	}
	return &Sample{pages.sorted(), redirects.sorted()}, nil
}

// drawing keeps the shortest run of least hashes that reaches the budget. It is a heap with the greatest hash on top.
type drawing struct {
	pages  []*Member
	byHash map[uint64]*Member
	room   int
}

func newDrawing(budget int) *drawing { return &drawing{byHash: map[uint64]*Member{}, room: budget} }

// Size is what a page costs of the budget. It depends on the text alone, so that which copy of it stands in the sample changes nothing else.
func (p *Member) Size() int { return len(p.Text) + 128 }

func (d *drawing) offer(p *Member, rest func(*Member) error) error {
	pass := func(p *Member) error {
		if rest == nil {
			return nil
		}
		return rest(p)
	}
	if twin := d.byHash[p.Hash]; twin != nil {
		// The copy that says most of itself stands for all.
		if cmp.Or(cmp.Compare(len(twin.Links), len(p.Links)), strings.Compare(twin.Entity, p.Entity), strings.Compare(twin.Title, p.Title), strings.Compare(p.ID, twin.ID)) < 0 {
			*twin, *p = *p, *twin
		}
		return pass(p)
	}
	heap.Push(d, p)
	for d.room+d.pages[0].Size() <= 0 && len(d.pages) > 1 {
		if err := pass(heap.Pop(d).(*Member)); err != nil {
			return err
		}
	}
	return nil
}

func (d *drawing) Len() int           { return len(d.pages) }
func (d *drawing) Less(i, j int) bool { return d.pages[i].Hash > d.pages[j].Hash }
func (d *drawing) Swap(i, j int)      { d.pages[i], d.pages[j] = d.pages[j], d.pages[i] }

func (d *drawing) Push(x any) {
	p := x.(*Member)
	d.pages, d.byHash[p.Hash], d.room = append(d.pages, p), p, d.room-p.Size()
}

func (d *drawing) Pop() any {
	p := d.pages[len(d.pages)-1]
	d.pages, d.room = d.pages[:len(d.pages)-1], d.room+p.Size()
	delete(d.byHash, p.Hash)
	return p
}

func (d *drawing) sorted() []*Member {
	slices.SortFunc(d.pages, func(a, b *Member) int { return cmp.Compare(a.Hash, b.Hash) })
	return d.pages
}

// Find returns the page of the sample that has this text, or nil.
func (s *Sample) Find(text string) *Member {
	if s == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(s.Pages, Hash(text), func(p *Member, hash uint64) int { return cmp.Compare(p.Hash, hash) })
	if !found || s.Pages[i].Text != text {
		return nil
	}
	return s.Pages[i]
}

// Documents yields the sample's pages, and then its redirects.
func (s *Sample) Documents() iter.Seq2[corpus.Document, error] {
	return func(yield func(corpus.Document, error) bool) {
		for _, p := range slices.Concat(s.Pages, s.Redirects) {
			if !yield(p.Document, nil) {
				return
			}
		}
	}
}
