package gold

import (
	"fmt"
	"io"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/bioc"
)

// readArticles reads PubTator or BioC.
func readArticles(read bioc.Reader, path string, in io.Reader) ([]Document, error) {
	var docs []Document
	entities := 0
	for article, err := range read(path, in) {
		if err != nil {
			return nil, err
		}
		doc, err := fromArticle(&article)
		if err != nil {
			return nil, bioc.InFile(path, err)
		}
		docs, entities = append(docs, doc), entities+len(doc.Entities)
	}
	if entities == 0 {
		return nil, fmt.Errorf("%s: no article is annotated; give it as documents, not as gold", path)
	}
	return docs, checkAll(docs, path+": article")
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
