package bioc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/factmill/factmill/internal/stream/input"
)

// A part is a BioC document, passage or sentence. They share their fields, as XML and JSON share their shape.
type part struct {
	ID          scalar `xml:"id"`
	Offset      int    `xml:"offset"`
	Text        string `xml:"text"`
	Passages    []part `xml:"passage"`
	Sentences   []part `xml:"sentence"`
	Annotations []struct {
		ID        scalar `xml:"id,attr"`
		Infons    infons `xml:"infon"`
		Text      string `xml:"text"`
		Locations []struct {
			Offset int `xml:"offset,attr"`
			Length int `xml:"length,attr"`
		} `xml:"location"`
	} `xml:"annotation"`
	Relations []struct {
		Infons infons `xml:"infon"`
		Nodes  []struct {
			RefID scalar `xml:"refid,attr"`
		} `xml:"node"`
	} `xml:"relation"`
}

// A scalar is a value that JSON may write as a string, a number, or PubTator 3's object with an identifier.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	case '{':
		return json.Unmarshal(data, &struct{ Identifier *scalar }{s})
	}
	*s = scalar(data)
	return nil
}

// infons are BioC's free pairs of key and value. The format leaves their keys to each corpus.
type infons map[string]scalar

func (m *infons) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var infon struct {
		Key   string `xml:"key,attr"`
		Value scalar `xml:",chardata"`
	}
	if *m == nil {
		*m = infons{}
	}
	err := d.DecodeElement(&infon, &start)
	(*m)[infon.Key] = infon.Value
	return err
}

// first returns the value of the first of the keys that has one.
func (m infons) first(keys ...string) string {
	for _, key := range keys {
		if m[key] != "" {
			return string(m[key])
		}
	}
	return ""
}

var idKeys = []string{"identifier", "Identifier", "MESH", "MeSH", "NCBI Gene", "NCBI Gene identifier", "NCBI Taxonomy", "concept_id", "cui", "id"}

// sideKeys name a relation's two ids in BioRED, PubTator 3 and BC5CDR.
var sideKeys = [...][2]string{{"entity1", "entity2"}, {"role1", "role2"}, {"Chemical", "Disease"}}

func (p *part) document(line int) (Document, error) {
	d := Document{ID: strings.TrimSpace(string(p.ID)), line: line}
	if err := d.addPart(p); err != nil {
		return d, d.fault(line, err)
	}
	d.sortPassages()
	return d, nil
}

func (d *Document) addPart(p *part) error {
	for _, a := range p.Annotations {
		if len(a.Locations) == 0 || a.Infons["CompositeRole"] == "IndividualMention" { // which repeats a part of a composite one
			continue
		}
		first, last := a.Locations[0], a.Locations[len(a.Locations)-1]
		if len(a.Locations) > 1 {
			a.Text = "" // The span takes in the words between the pieces.
		}
		d.annotations = append(d.annotations, annotation{
			name: string(a.ID), start: first.Offset, end: last.Offset + last.Length, line: d.line,
			text: a.Text, kind: a.Infons.first("type"), ids: a.Infons.first(idKeys...),
		})
	}
	for _, r := range p.Relations {
		relation := Relation{Type: r.Infons.first("relation", "relation type", "type"), Undirected: r.Infons["novel"] != "", line: d.line}
		for _, keys := range sideKeys {
			relation.from, relation.to = cmp.Or(relation.from, r.Infons.first(keys[0])), cmp.Or(relation.to, r.Infons.first(keys[1]))
		}
		if relation.from == "" && len(r.Nodes) == 2 {
			relation.from, relation.to, relation.byName = string(r.Nodes[0].RefID), string(r.Nodes[1].RefID), true
		}
		d.relations = append(d.relations, relation)
	}
	err := d.addPassage(p.Offset, p.Text)
	for _, inner := range slices.Concat(p.Passages, p.Sentences) {
		if p.Text != "" {
			inner.Text = "" // A passage that has its text may repeat it as sentences.
		}
		err = cmp.Or(err, d.addPart(&inner))
	}
	return err
}

func readXML(name string, r io.Reader) iter.Seq2[Document, error] {
	return stream(name, r, func(r io.Reader, emit func(Document) error) error {
		in := xml.NewDecoder(r)
		in.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
			if strings.HasPrefix(strings.ToLower(label), "utf-16") { // which its byte order mark has had decoded
				return r, nil
			}
			return charset.NewReaderLabel(label, r)
		}
		for {
			token, err := in.Token()
			if err == io.EOF {
				return nil
			}
			line, _ := in.InputPos()
			start, _ := token.(xml.StartElement)
			var p part
			if start.Name.Local == "document" {
				err = in.DecodeElement(&p, &start)
			}
			if err != nil {
				line, _ = in.InputPos()
				return &input.LineError{Line: line, Err: fmt.Errorf("cannot be read as BioC: %w", err)}
			}
			if start.Name.Local == "document" {
				if err := p.emit(line, emit); err != nil {
					return err
				}
			}
		}
	})
}

func (p *part) emit(line int, emit func(Document) error) error {
	d, err := p.document(line)
	if err != nil {
		return err
	}
	return emit(d)
}

// listKeys hold the documents of a collection, and of a reply from PubTator 3.
var listKeys = []string{"documents", "PubTator3"}

// isJSON looks at the first object's own keys, since any record may have such words further in.
func isJSON(head []byte) bool {
	in := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(head, []byte("["))))
	_, err := in.Token()
	for err == nil {
		key, _ := in.Token()
		name, _ := key.(string)
		if name == "text" {
			return false
		}
		if name == "passages" || slices.Contains(listKeys, name) {
			return bytes.Contains(head, []byte(`"infons"`)) || bytes.Contains(head, []byte(`"offset"`))
		}
		err = in.Decode(new(json.RawMessage))
	}
	return false
}

func readJSON(name string, r io.Reader) iter.Seq2[Document, error] {
	return stream(name, r, func(r io.Reader, emit func(Document) error) error {
		in := json.NewDecoder(r)
		for in.More() {
			err := walkJSON(in, emit, 0)
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return errors.New("the JSON stops in the middle, so the file is cut short")
			}
			if err != nil {
				return fmt.Errorf("BioC JSON after byte %d: %w", in.InputOffset(), err)
			}
		}
		_, err := in.Token()
		if err == io.EOF {
			return nil
		}
		return err
	})
}

// walkJSON reads a document, a collection, or a list of either, with one document in memory at a time.
func walkJSON(in *json.Decoder, emit func(Document) error, depth int) error {
	const maxDepth = 3 // a list of collections, each with a list of documents
	opening, err := in.Token()
	if err != nil {
		return err
	}
	if opening != json.Delim('{') && opening != json.Delim('[') || depth > maxDepth {
		return errors.New("expected a collection or a document")
	}
	var p part
	fields := map[string]any{"id": &p.ID, "passages": &p.Passages, "annotations": &p.Annotations, "relations": &p.Relations}
	for err == nil && in.More() {
		if opening == json.Delim('[') {
			err = walkJSON(in, emit, depth+1)
			continue
		}
		var key json.Token
		key, err = in.Token()
		name, _ := key.(string)
		switch {
		case err != nil:
		case slices.Contains(listKeys, name):
			err = walkJSON(in, emit, depth+1)
		default:
			err = in.Decode(cmp.Or(fields[name], any(new(json.RawMessage))))
		}
	}
	if err == nil {
		_, err = in.Token()
	}
	if err != nil || p.Passages == nil {
		return err
	}
	return p.emit(0, emit)
}
