package export

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/review"
)

// DefaultBaseIRI starts the IRI of an id that is not a Q or P id.
const DefaultBaseIRI = "urn:factmill:"

const (
	wikidataEntity = "http://www.wikidata.org/entity/"
	xsd            = "http://www.w3.org/2001/XMLSchema#"
	prov           = "http://www.w3.org/ns/prov#"
	rdfsLabel      = "<http://www.w3.org/2000/01/rdf-schema#label>"
	vocabulary     = "urn:factmill:vocabulary:"
)

// maxLabelled bounds the memory that avoids repeated labels. A repeat is harmless: a graph is a set.
const maxLabelled = 1 << 20

// CheckBaseIRI reports whether ids can be appended to base.
func CheckBaseIRI(base string) error {
	if u, err := url.Parse(base); err != nil || u.Scheme == "" || iri(base) != "<"+base+">" || strings.IndexAny(base[len(base)-1:], "/#:=_") != 0 {
		return fmt.Errorf("%q cannot be a base IRI: it must be absolute, hold no spaces and end in / or #, like https://example.org/kb/", base)
	}
	return nil
}

// rdfWriter writes statements, and keeps the first error.
type rdfWriter struct {
	w                    io.Writer
	base                 string
	entities, properties string // start the IRIs of Q and P ids
	labelled             map[[2]string]bool
	err                  error
}

func writeNTriples(j *job, w io.Writer) error {
	unfit := func(f *fact.Fact, state review.State) string {
		return cmp.Or(unfitForGraph(f, state), unfitForTriple(f, state))
	}
	return writeRDF(j, w, unfit, func(r *rdfWriter, f *fact.Fact) {
		r.statement(r.term(subjectOf(f)), r.predicate(f.Property), r.term(objectOf(f)))
		r.reify(f)
	})
}

// writeNQuads puts each fact in a graph of its own, which the default graph describes.
func writeNQuads(j *job, w io.Writer) error {
	return writeRDF(j, w, unfitForGraph, func(r *rdfWriter, f *fact.Fact) {
		name := r.nameOf(f)
		graph, object := iri(name), r.term(objectOf(f))
		if f.Approximate { // A query over all graphs must not find an exact date.
			object = literal(string(f.Object)) + "^^<" + vocabulary + "approximateDate>"
		}
		r.statement(r.term(subjectOf(f)), r.predicate(f.Property), object, graph)
		r.statement(graph, "<"+vocabulary+"confidence>", typed(decimal(f.Confidence), "decimal"))
		r.statement(graph, "<"+vocabulary+"status>", literal(string(f.Status)))
		if f.Approximate {
			r.statement(graph, "<"+vocabulary+"approximate>", typed("true", "boolean"))
		}
		if f.Inferred {
			r.statement(graph, "<"+vocabulary+"inferred>", typed("true", "boolean"))
		}
		r.qualify(graph, f)
		r.note(graph, "subjectClass", f.SubjectClass)
		r.note(graph, "objectClass", f.ObjectClass)
		for i, e := range f.Evidence {
			quote := iri(fmt.Sprintf("%s/evidence/%d", name, i+1))
			r.statement(graph, "<"+prov+"wasDerivedFrom>", quote)
			r.statement(quote, "<"+prov+"value>", literal(e.Sentence))
			r.statement(quote, "<"+vocabulary+"document>", literal(e.Document))
			if _, ok := webURL(e.URL); ok {
				r.statement(quote, "<"+prov+"wasQuotedFrom>", iri(e.URL))
			}
			r.note(quote, "cites", e.Source)
			r.note(quote, "title", e.Title)
			r.note(quote, "retrieved", e.Retrieved)
			r.note(quote, "sourceRetrieved", e.SourceRetrieved)
			if e.Page > 0 {
				r.statement(quote, "<"+vocabulary+"page>", typed(strconv.Itoa(e.Page), "integer"))
			}
			for _, passage := range e.Context {
				r.note(quote, "context", passage.Text)
			}
		}
	})
}

func writeRDF(j *job, w io.Writer, unfit func(*fact.Fact, review.State) string, write func(*rdfWriter, *fact.Fact)) error {
	r := &rdfWriter{w: w, base: j.BaseIRI, entities: j.BaseIRI, labelled: map[[2]string]bool{}}
	if j.WikidataIDs {
		r.entities = wikidataEntity
	}
	r.properties = r.entities
	if site, isWikibase := strings.CutSuffix(r.entities, "/entity/"); isWikibase {
		r.properties = site + "/prop/direct/"
	}
	for f, err := range j.kept(unfit) {
		if err != nil {
			return err
		}
		write(r, &f)
		r.label(subjectOf(&f))
		r.label(objectOf(&f))
		if r.err != nil {
			break
		}
	}
	return r.err
}

func (r *rdfWriter) statement(terms ...string) {
	if r.err == nil {
		_, r.err = io.WriteString(r.w, strings.Join(terms, " ")+" .\n")
	}
}

// nameOf returns the IRI of a fact.
func (r *rdfWriter) nameOf(f *fact.Fact) string {
	name := r.base + "fact/" + review.IDOf(f).String()
	if f.SubjectNode+f.ObjectNode != "" { // Namesakes' facts share an id.
		name += "/" + url.PathEscape(f.SubjectNode+","+f.ObjectNode)
	}
	return name
}

// note states a text in our own vocabulary, unless it is empty.
func (r *rdfWriter) note(about, name, text string) {
	if text != "" {
		r.statement(about, "<"+vocabulary+name+">", literal(text))
	}
}

// label gives an unlinked side each of its names, which no KB does.
func (r *rdfWriter) label(s side) {
	named := [2]string{s.id, s.Label}
	if s.linked || r.labelled[named] {
		return
	}
	if len(r.labelled) == maxLabelled {
		clear(r.labelled)
	}
	r.labelled[named] = true
	r.statement(r.term(s), rdfsLabel, literal(s.Label)+"@en")
}

func (r *rdfWriter) term(s side) string {
	d, isDate := s.date()
	switch {
	case isDate:
		return dateLiteral(d)
	case s.isAmount():
		return typed(s.id, "decimal")
	case !s.linked:
		return iri(r.base + "unlinked/" + url.PathEscape(s.id))
	case isWikibaseID(s.id, 'Q') || isWikibaseID(s.id, 'P'):
		return "<" + r.entities + s.id + ">"
	}
	return r.own(s.id)
}

func (r *rdfWriter) predicate(id string) string {
	if isWikibaseID(id, 'P') {
		return "<" + r.properties + id + ">"
	}
	return r.own(id)
}

// own returns the IRI of an id from a KB other than Wikidata. One read from RDF is an IRI already.
func (r *rdfWriter) own(id string) string {
	if _, ok := webURL(id); ok || strings.HasPrefix(id, "urn:") {
		return iri(id)
	}
	return iri(r.base + url.PathEscape(id))
}

// dateLiteral counts years as XML Schema 1.1 and Wikidata's RDF do: 1 BCE is the year 0.
func dateLiteral(d date.Date) string {
	if d.Year < 0 {
		d.Year++
	}
	switch {
	case d.Month == 0:
		return typed(d.String(), "gYear")
	case d.Day == 0:
		return typed(d.String(), "gYearMonth")
	}
	return typed(d.String(), "date")
}

func iri(s string) string { return "<" + validIRI(s) + ">" }

// validIRI escapes what RFC 3987 forbids, for which a store would refuse the whole file: some characters
// anywhere, brackets outside the host, a second #, and a % that starts no escape.
func validIRI(s string) string {
	origin := ipv6Origin.FindString(s)
	fragments := 0
	return origin + percentEncode(escapeStrayPercents(s[len(origin):]), func(r rune) bool {
		if r == '#' {
			fragments++
			return fragments == 1
		}
		return r > ' ' && unicode.IsPrint(r) && r != unicode.ReplacementChar && r != '\ufffc' && r < 0xe0000 && !strings.ContainsRune("<>\"{}|^`\\[]", r)
	})
}

var ipv6Origin = regexp.MustCompile(`^\w+://\[[0-9a-fA-F:.]+\]`)

func typed(value, datatype string) string { return `"` + value + `"^^<` + xsd + datatype + ">" }

func literal(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == 0 || r == 0xfffe || r == 0xffff: // Not characters of an xsd:string.
			b.WriteRune(unicode.ReplacementChar)
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
