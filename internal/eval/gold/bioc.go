package gold

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/bioc"
	"github.com/factmill/factmill/internal/stream/input"
)

// readFile chooses between our own records, and PubTator or BioC.
func readFile(path string) iter.Seq2[Document, error] {
	return input.Opened(path, bioc.HeadBytes, func(in *bufio.Reader, head []byte, yield func(Document, error) bool) {
		read := bioc.Detect(head)
		if read == nil {
			input.RecordsIn(path, in, head, (*Document).prepare)(yield)
			return
		}
		docs, err := readArticles(read, path, in)
		if err != nil {
			yield(Document{}, err)
			return
		}
		for _, doc := range docs {
			if !yield(doc, nil) {
				return
			}
		}
	})
}

// readArticles reads the whole file first: each article was checked for every kind of relation that any of them has.
func readArticles(read bioc.Reader, path string, in io.Reader) ([]Document, error) {
	var docs []Document
	properties, entities := map[string]bool{}, 0
	for article, err := range read(path, in) {
		if err != nil {
			return nil, err
		}
		doc, err := fromArticle(&article)
		if err != nil {
			return nil, bioc.InFile(path, err)
		}
		for _, f := range doc.Facts {
			properties[f.Property] = true
		}
		docs, entities = append(docs, doc), entities+len(doc.Entities)
	}
	if entities == 0 {
		return nil, fmt.Errorf("%s: no article is annotated; give it as documents, not as gold", path)
	}
	checked := slices.Sorted(maps.Keys(properties))
	for i := range docs {
		docs[i].Checked = slices.Clone(checked)
		if err := docs[i].prepare(); err != nil {
			return nil, fmt.Errorf("%s: article %s: %w", path, docs[i].ID, err)
		}
	}
	return docs, nil
}

func fromArticle(article *bioc.Document) (Document, error) {
	entities, relations, err := article.Labels()
	doc := Document{ID: article.ID, Text: article.Text(), Facts: []Fact{}}
	for _, e := range entities {
		entity := Entity{ID: e.ID, Type: e.Type}
		for _, span := range e.Spans {
			entity.Spans = append(entity.Spans, fact.Span(span))
		}
		doc.Entities = append(doc.Entities, entity)
	}
	type statement struct {
		property        string
		subject, object int
	}
	stated := map[statement]bool{}
	for _, r := range relations {
		ways := []statement{{r.Type, r.Subject, r.Object}}
		if r.Undirected {
			ways = append(ways, statement{r.Type, r.Object, r.Subject})
		}
		for _, s := range ways {
			if !stated[s] {
				subject, object := doc.Entities[s.subject], doc.Entities[s.object]
				doc.Facts = append(doc.Facts, Fact{Property: s.property, Subject: subject.Spans, Object: object.Spans})
			}
			stated[s] = true
		}
	}
	return doc, err
}
