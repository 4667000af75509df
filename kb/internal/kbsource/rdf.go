package kbsource

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/lang/pagetitle"
	"github.com/factmill/factmill/internal/stream/input"
)

const (
	rdf    = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	rdfs   = "http://www.w3.org/2000/01/rdf-schema#"
	owl    = "http://www.w3.org/2002/07/owl#"
	xsd    = "http://www.w3.org/2001/XMLSchema#"
	skos   = "http://www.w3.org/2004/02/skos/core#"
	foaf   = "http://xmlns.com/foaf/0.1/"
	schema = "http://schema.org/"
	dbo    = "http://dbpedia.org/ontology/"
	obo    = "http://www.geneontology.org/formats/oboInOwl#"

	secureSchema = "https://schema.org/"

	wikidata       = "http://www.wikidata.org/"
	wikidataEntity = wikidata + "entity/"
	wikidataDirect = wikidata + "prop/direct/"
	wikidataPage   = "https://www.wikidata.org/wiki/"
	wikibase       = "http://wikiba.se/ontology"
)

// Meanings of predicates beyond the kinds of Record.
const (
	ignored  Kind = math.MaxUint8 - iota // links between documents and data sets, not facts about a thing
	redirect                             // the subject's name is an alias of the object
	sitelink                             // the subject is a page about the object
)

var predicates = sync.OnceValue(func() map[string]Kind {
	kinds := map[string]Kind{}
	for kind, iris := range map[Kind][]string{
		Label:         {rdfs + "label", skos + "prefLabel"},
		FallbackLabel: {schema + "name", secureSchema + "name", foaf + "name", "http://purl.org/dc/terms/title"},
		Alias: {
			skos + "altLabel", skos + "hiddenLabel", schema + "alternateName", secureSchema + "alternateName", foaf + "nick", dbo + "alias",
			obo + "hasExactSynonym", obo + "hasRelatedSynonym",
		},
		Inverse:      {owl + "inverseOf"},
		SubjectClass: {rdfs + "domain"},
		ObjectClass:  {rdfs + "range"},
		Declaration:  {rdfs + "subPropertyOf", owl + "equivalentProperty"},
		redirect:     {dbo + "wikiPageRedirects"},
		sitelink:     {schema + "about"},
		ignored: {
			owl + "sameAs", rdfs + "seeAlso", rdfs + "isDefinedBy", "http://www.w3.org/ns/prov#wasDerivedFrom",
			foaf + "isPrimaryTopicOf", foaf + "primaryTopic", foaf + "depiction", foaf + "homepage", foaf + "page",
			dbo + "thumbnail", dbo + "wikiPageWikiLink", dbo + "wikiPageExternalLink", dbo + "wikiPageDisambiguates",
			dbo + "wikiPageInterLanguageLink", "http://dbpedia.org/property/wikiPageUsesTemplate", obo + "inSubset",
		},
	} {
		for _, iri := range iris {
			kinds[iri] = kind
		}
	}
	return kinds
})

// propertyTypes are the values of rdf:type that make their subject a property.
var propertyTypes = [...]struct {
	iri    string
	traits Traits
}{
	{rdf + "Property", 0}, {owl + "ObjectProperty", 0}, {owl + "DatatypeProperty", 0}, {owl + "AnnotationProperty", 0},
	{owl + "TransitiveProperty", 0}, {owl + "InverseFunctionalProperty", 0}, {owl + "SymmetricProperty", InverseRequired},
	{owl + "FunctionalProperty", SingleValued},
}

// tripleReader turns triples into records, on one goroutine.
type tripleReader struct {
	language   string
	pagePrefix string // of the language's Wikipedia
	predicates map[string]Kind
	lastHeld   string
	*chunk
}

func newTripleReader(language string) *tripleReader {
	return &tripleReader{language: language, pagePrefix: "https://" + pagetitle.Host(language) + "/wiki/", predicates: predicates()}
}

// WikidataID returns the Q or P id in a Wikidata IRI that starts with prefix, or "".
func WikidataID(iri, prefix string) string {
	id, ok := strings.CutPrefix(iri, prefix)
	if !ok || len(id) < 2 || id[0] != 'Q' && id[0] != 'P' || strings.TrimLeft(id[1:], "0123456789") != "" {
		return ""
	}
	return id
}

// isSkolem finds an IRI that stands for a blank node, as Wikidata's "unknown value" does.
func isSkolem(iri string) bool { return strings.Contains(iri, "/.well-known/genid/") }

// node returns the id for an IRI, or "" for what is no entity: a blank node, or one of Wikidata's
// statement, value and lexeme nodes.
func node(t *term) string {
	switch {
	case !t.isIRI || isSkolem(t.text):
		return ""
	case strings.HasPrefix(t.text, wikidata):
		return WikidataID(t.text, wikidataEntity)
	}
	return t.text
}

func (r *tripleReader) triple(t *triple) {
	kind, special := r.predicates[t.predicate.text]
	if !special {
		kind = Fact
	}
	subject := node(&t.subject)
	switch {
	case subject == "" || strings.HasPrefix(subject, wikibase):
	case subject != t.subject.text && (kind != Fact || isWikidataPredicate(t.predicate.text)):
		r.aboutWikidata(subject, kind, t)
	case isWikimediaPage(subject):
		if title, ok := strings.CutPrefix(subject, r.pagePrefix); ok && kind == sitelink && node(&t.object) != "" {
			r.addName(node(&t.object), Partial, Title, PageTitle(title))
		}
	default:
		r.aboutResource(subject, kind, t)
	}
}

// isWikidataPredicate tells what Wikidata's dumps say of an item from what other data says of it.
func isWikidataPredicate(iri string) bool {
	return slices.ContainsFunc([]string{wikidata, wikibase, schema, rdf, rdfs, owl}, func(prefix string) bool { return strings.HasPrefix(iri, prefix) })
}

// isWikimediaPage recognises the subjects of the sitelinks in Wikidata's full dump.
func isWikimediaPage(iri string) bool {
	rest, ok := strings.CutPrefix(iri, "https://")
	host, path := input.CutByte(rest, '/')
	return ok && strings.HasSuffix(host, ".org") && (strings.Contains(host, ".wik") || strings.HasSuffix(host, "wiki.org")) &&
		(path == "" || strings.HasPrefix(path, "wiki/"))
}

// PageTitle returns the title that the last part of a Wikipedia or DBpedia address spells.
func PageTitle(path string) string { return clean(pagetitle.InPath(path)) }

func (r *tripleReader) name(subject string, marks Marks, kind Kind, literal *term) {
	tag := literal.language
	base, _ := input.CutByte(tag, '-')
	switch {
	case !literal.isLiteral:
		return
	case strings.EqualFold(tag, r.language):
	case tag == "" || tag == "mul" || strings.EqualFold(base, r.language) && marks&Partial == 0:
		if kind == Label {
			kind = FallbackLabel
		}
	default:
		return
	}
	r.addName(subject, marks, kind, literal.text)
}

// aboutWikidata reads the names and the direct ("truthy") statements of an item or a property.
func (r *tripleReader) aboutWikidata(id string, kind Kind, t *triple) {
	property, object := WikidataID(t.predicate.text, wikidataDirect), WikidataID(t.object.text, wikidataEntity)
	if !t.object.isIRI {
		object = ""
	}
	switch {
	case kind.IsName():
		r.name(id, Partial, kind, &t.object)
		if id[0] == 'P' {
			r.add(Record{Kind: Declaration, Property: id, Traits: Declared})
		}
	case property == "":
	case id[0] == 'P':
		if property == inverseProperty && strings.HasPrefix(object, "P") {
			r.addAbout(id, Inverse, object)
		}
	case strings.HasPrefix(object, "Q"):
		r.add(Record{Kind: Fact, Subject: id, Marks: Partial | Held, Property: property, Object: object})
	default:
		if d, ok := literalDate(&t.object); ok {
			d = truthyDate(d, t.object.datatype == xsd+"dateTime")
			r.add(Record{Kind: DatedFact, Subject: id, Marks: Partial | Held, Property: property, Date: d})
		} else if id != r.lastHeld {
			r.add(Record{Kind: Mention, Subject: id, Marks: Partial | Held})
		}
		r.lastHeld = id
	}
}

// truthyDate undoes what Wikidata's RDF does to a date: it counts a year 0, and it writes a bare
// month or year as its first day. Taking every first day for those loses detail but states nothing false.
func truthyDate(d date.Date, hasTime bool) date.Date {
	if d.Day == 1 && hasTime {
		d.Day = 0
		if d.Month == 1 {
			d.Month = 0
		}
	}
	return withoutYearZero(d)
}

// withoutYearZero renumbers a year of RDF 1.1, where 0 is 1 BCE.
func withoutYearZero(d date.Date) date.Date {
	if d.Year <= 0 {
		d.Year--
	}
	return d
}

func isDateType(iri string) bool {
	switch iri {
	case xsd + "date", xsd + "dateTime", xsd + "dateTimeStamp", xsd + "gYear", xsd + "gYearMonth",
		schema + "Date", schema + "DateTime", secureSchema + "Date", secureSchema + "DateTime":
		return true
	}
	return false
}

func literalDate(literal *term) (date.Date, bool) {
	if !isDateType(literal.datatype) {
		return date.Date{}, false
	}
	d, ok := date.ISO(literal.text)
	if !ok { // DBpedia drops leading zeros
		if d, ok = parseYear(literal.text); !ok {
			var err error
			d, err = date.Parse(literal.text)
			ok = err == nil
		}
	}
	if literal.datatype == xsd+"gYear" { // and pads years to whole days
		d.Month = 0
	}
	if !d.Valid() || literal.datatype == xsd+"gYearMonth" {
		d.Day = 0
	}
	return d, ok
}

// aboutResource reads a triple of DBpedia or any other vocabulary.
func (r *tripleReader) aboutResource(subject string, kind Kind, t *triple) {
	object := node(&t.object)
	switch kind {
	case Label, FallbackLabel, Alias:
		r.name(subject, OwnName, kind, &t.object)
	case redirect:
		if _, path, ok := strings.Cut(subject, "/resource/"); ok && object != "" {
			r.addName(object, OwnName, Alias, PageTitle(path))
		}
	case Inverse, SubjectClass, ObjectClass, Declaration:
		r.describeProperty(subject, kind, object)
	case Fact, sitelink:
		record := Record{Kind: Fact, Subject: subject, Marks: Held | OwnName, Property: t.predicate.text, Object: object}
		record.Property = cmp.Or(WikidataID(record.Property, wikidataDirect), record.Property)
		d, isDate := resourceDate(subject, &t.object)
		switch {
		case isDate:
			record.Kind, record.Date = DatedFact, d
			r.add(record)
		case isDateType(t.object.datatype):
			r.flaws.note(unreadableDate, subject, record.Property, t.object.text)
		case object == owl+"NamedIndividual", object == owl+"Class" && record.Property == rdf+"type": // Protégé says one of these of everything.
			r.add(Record{Kind: Mention, Subject: subject, Marks: record.Marks})
		case object != "" && (record.Property != rdf+"type" || !r.declare(subject, object)):
			r.add(record)
		}
	}
}

// resourceDate is literalDate for data that may also write a day as a plain string.
func resourceDate(subject string, literal *term) (date.Date, bool) {
	d, ok := literalDate(literal)
	if literal.isLiteral && (literal.datatype == "" || literal.datatype == xsd+"string") {
		d, ok = date.ISO(literal.text)
		ok = ok && d.Day != 0 && d.Valid()
	}
	if strings.Contains(subject, "dbpedia.org/") { // which numbers years as people do
		return d, ok
	}
	return withoutYearZero(d), ok
}

func (r *tripleReader) describeProperty(property string, kind Kind, object string) {
	traits := Declared
	switch {
	case isDateType(object):
		traits |= TakesDates
	case kind == Declaration || object == "" || strings.HasPrefix(object, xsd) || strings.HasPrefix(object, rdf) ||
		object == rdfs+"Literal" || object == rdfs+"Resource" || object == owl+"Thing": // no constraint at all
	case kind == Inverse: // which in OWL holds both ways
		traits |= InverseRequired
		r.addAbout(property, Inverse, object)
		r.addAbout(object, Inverse, property)
		r.add(Record{Kind: Declaration, Property: object, Traits: InverseRequired})
	default:
		r.add(Record{Kind: kind, Property: property, Object: object, Marks: OwnName})
	}
	r.add(Record{Kind: Declaration, Property: property, Traits: traits})
}

// declare reports whether being of the class makes subject a property, and records it if so.
func (r *tripleReader) declare(subject, class string) bool {
	for _, t := range propertyTypes {
		if class == t.iri {
			r.add(Record{Kind: Declaration, Property: subject, Traits: Declared | t.traits})
			if class == owl+"SymmetricProperty" {
				r.addAbout(subject, Inverse, subject)
			}
			return true
		}
	}
	return false
}
