package kbsource

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/internal/lang/date"
	"github.com/factmill/factmill/internal/lang/pagetitle"
)

// entityReader turns Wikibase entities into records, on one goroutine.
type entityReader struct {
	language, site string
	scanner        fastjson.Scanner
	*chunk
}

func newEntityReader(language string) *entityReader {
	return &entityReader{language: language, site: pagetitle.Site(language)}
}

// stringAt copies out the string at a path, or returns "".
func stringAt(v *fastjson.Value, path ...string) string {
	return clean(strings.ToValidUTF8(string(v.GetStringBytes(path...)), "\uFFFD"))
}

func isString(v *fastjson.Value, key, want string) bool { return string(v.GetStringBytes(key)) == want }

var (
	errNotEntity = errors.New(`this JSON is not a Wikidata entity or a reply of wbgetentities: it needs "id" and "type", or "entities". ` +
		"Save triples of your own as CSV, with the columns subject, property and object")
	errOtherShape = errors.New("this entity is from Wikidata's REST API, or was simplified; fetch it from wbgetentities or Special:EntityData")
)

// value reads an entity or an API reply.
func (r *entityReader) value(v *fastjson.Value) (err error) {
	switch {
	case v.Exists("entities"):
		members(v.Get("entities"), func(_ []byte, entity *fastjson.Value) { err = cmp.Or(err, r.entity(entity)) })
		return err
	case v.Exists("results", "bindings"):
		return errors.New("this is the result of a SPARQL query; download it as CSV or TSV instead")
	case v.Exists("@context"), v.Exists("@id"), v.Exists("@graph"):
		return errors.New("this is JSON-LD; " + convertRDF)
	case v.Exists("error"):
		return fmt.Errorf("this is an error from the API, so delete the file and ask again: %s", clip(cmp.Or(stringAt(v, "error", "info"), v.Get("error").String())))
	}
	return r.entity(v)
}

func (r *entityReader) entity(v *fastjson.Value) error {
	id := stringAt(v, "id")
	if v.Exists("missing") {
		r.add(Record{Kind: Absent, Object: cmp.Or(id, stringAt(v, "title"))})
		return nil
	}
	kind := stringAt(v, "type")
	if id == "" || kind == "" && !v.Exists("labels") && !v.Exists("claims") {
		return errNotEntity
	}
	if v.Exists("redirects", "from") {
		r.add(Record{Kind: Redirect, Subject: stringAt(v, "redirects", "from"), Object: id})
	}
	switch {
	case slices.Contains([]string{"lexeme", "form", "sense", "mediainfo", "entityschema"}, kind):
	case v.Exists("statements"), v.GetStringBytes("labels", r.language) != nil:
		return errOtherShape
	case kind == "property":
		r.property(id, v)
	case kind == "item", kind == "":
		r.item(id, v)
	default:
		return errNotEntity
	}
	return nil
}

func (r *entityReader) names(id string, v *fastjson.Value) {
	labels, aliases := v.Get("labels"), v.Get("aliases")
	r.addName(id, 0, Label, stringAt(labels, r.language, "value"))
	r.addName(id, 0, FallbackLabel, stringAt(labels, "mul", "value"))
	r.addName(id, 0, Title, stringAt(v, "sitelinks", r.site, "title"))
	for _, language := range [...]string{r.language, "mul"} {
		for _, alias := range aliases.GetArray(language) {
			r.addName(id, 0, Alias, stringAt(alias, "value"))
		}
	}
}

func (r *entityReader) item(id string, v *fastjson.Value) {
	marks, claims := Partial, v.Get("claims")
	if claims != nil {
		marks |= Held
	}
	r.add(Record{Kind: Mention, Subject: id, Marks: marks})
	r.names(id, v)
	if claims != nil && claims.Type() != fastjson.TypeObject && claims.Type() != fastjson.TypeArray {
		r.flaws.note(malformedClaim, id)
	}
	members(claims, func(key []byte, statements *fastjson.Value) {
		if statements.Type() != fastjson.TypeArray || clean(string(key)) == "" {
			r.flaws.note(malformedClaim, id, string(key))
			return
		}
		property := "" // copied only if it is needed, as most properties are identifiers
		for _, statement := range statements.GetArray() {
			record := Record{Kind: Mention, Subject: id, Marks: marks}
			if !record.setValue(statement.Get("mainsnak")) {
				r.flaws.note(malformedClaim, id, string(key))
				continue
			}
			record.Deprecated = record.Kind != Mention && isString(statement, "rank", "deprecated")
			if record.Kind != Mention && (record.Kind != VagueFact || !record.Deprecated) {
				if property == "" {
					property = clean(strings.ToValidUTF8(string(key), "\uFFFD"))
				}
				record.Property = property
				r.add(record)
			}
			r.addDetail(record, key, statement)
		}
	})
}

// setValue makes r a statement if the snak has an item, a date or "no value", and reports whether the snak is well formed.
func (r *Record) setValue(snak *fastjson.Value) bool {
	typed := snak.Get("datavalue")
	value := typed.Get("value")
	switch {
	case value == nil && isString(snak, "snaktype", "novalue"):
		datatype := stringAt(snak, "datatype")
		if datatype == "" || datatype == "wikibase-item" || datatype == "time" {
			r.Kind, r.Years = VagueFact, noValue
		}
		return true
	case value == nil:
		return isString(snak, "snaktype", "somevalue")
	case value.Exists("time") || isString(typed, "type", "time"):
		precision := value.GetInt("precision")
		if precision < millenniumPrecision {
			return value.Exists("precision") && value.Get("precision").Type() == fastjson.TypeNumber
		}
		d, ok := date.ISO(stringAt(value, "time"))
		if precision < yearPrecision {
			r.Kind, r.Years = VagueFact, yearsAround(d.Year, precision)
		} else {
			r.Kind, r.Date = DatedFact, atPrecision(d, precision)
		}
		return ok
	case isString(value, "entity-type", "item"):
		r.Kind, r.Object = Fact, entityID(value, "item", "Q")
		return r.Object != ""
	default:
		return value.Exists("entity-type") || !isString(typed, "type", "wikibase-entityid")
	}
}

// entityID returns the id in a value of the given type of entity, or "". Old dumps give only a number.
func entityID(value *fastjson.Value, entityType, prefix string) string {
	if !isString(value, "entity-type", entityType) {
		return ""
	}
	if id := stringAt(value, "id"); id != "" || value.GetUint64("numeric-id") == 0 {
		return id
	}
	return prefix + strconv.FormatUint(value.GetUint64("numeric-id"), 10)
}

// Wikibase's precisions.
const (
	millenniumPrecision = 6
	centuryPrecision    = 7
	yearPrecision       = 9
	monthPrecision      = 10
)

// yearsAround returns a year's decade (1650 to 1659), century (1601 to 1700) or millennium (1001 to 2000), as Wikibase shows them.
func yearsAround(year int32, precision int) Years {
	if year < 0 {
		mirrored := yearsAround(-year, precision)
		return Years{-mirrored.Last, -mirrored.First}
	}
	length, first := int32(10), int32(0)
	switch precision {
	case centuryPrecision:
		length, first = 100, 1
	case millenniumPrecision:
		length, first = 1000, 1
	}
	first += (year - first) / length * length
	return Years{first, first + length - 1}
}

// atPrecision cuts a date to a precision of a year or finer. It stays in its own calendar.
func atPrecision(d date.Date, precision int) date.Date {
	if precision == yearPrecision {
		d.Month = 0
	}
	if precision <= monthPrecision || !d.Valid() {
		d.Day = 0
	}
	return d
}

// The Wikidata ids that describe properties.
const (
	inverseProperty    = "P1696"
	propertyConstraint = "P2302"
	constraintProperty = "P2306"
	constraintClass    = "P2308"
	constraintRelation = "P2309"
	separator          = "P4155"

	subjectTypeConstraint = "Q21503250"
	valueTypeConstraint   = "Q21510865"
	singleConstraint      = "Q19474404"
	singleBestConstraint  = "Q52060874"
	symmetricConstraint   = "Q21510862"
	inverseConstraint     = "Q21510855"
	subclassRelation      = "Q21514624"
	eitherRelation        = "Q30208840"
)

// doubtQualifiers only say how sure a value is: sourcing circumstances, determination method, nature of statement and
// disputed by. Any other separator, such as the place of a publication, lets several values be true.
var doubtQualifiers = []string{"P1480", "P459", "P5102", "P1310"}

// property reads a property's names and constraints. Its other statements are not facts about the world.
func (r *entityReader) property(id string, v *fastjson.Value) {
	r.names(id, v)
	traits := Declared
	if isString(v, "datatype", "time") {
		traits |= TakesDates
	}
	for _, statement := range v.GetArray("claims", propertyConstraint) {
		if !isString(statement, "rank", "deprecated") {
			traits |= Constrained | r.constraint(id, statement)
		}
	}
	for _, statement := range v.GetArray("claims", inverseProperty) {
		if traits&InverseRequired == 0 && !isString(statement, "rank", "deprecated") {
			r.addAbout(id, Inverse, snakID(statement.Get("mainsnak"), "property", "P"))
		}
	}
	r.add(Record{Kind: Declaration, Property: id, Traits: traits})
}

func snakID(snak *fastjson.Value, entityType, prefix string) string {
	return entityID(snak.Get("datavalue", "value"), entityType, prefix)
}

func (c *chunk) addAbout(property string, kind Kind, object string) {
	if object != "" {
		c.add(Record{Kind: kind, Property: property, Object: object, Marks: Partial})
	}
}

func (r *entityReader) constraint(property string, statement *fastjson.Value) Traits {
	qualifiers := statement.Get("qualifiers")
	classes := func(kind Kind, instance, subclass Traits) Traits {
		for _, snak := range qualifiers.GetArray(constraintClass) {
			r.addAbout(property, kind, snakID(snak, "item", "Q"))
		}
		switch snakID(qualifiers.Get(constraintRelation, "0"), "item", "Q") {
		case subclassRelation:
			return subclass
		case eitherRelation:
			return instance | subclass
		}
		return instance
	}
	single := func(trait Traits) Traits {
		for _, snak := range qualifiers.GetArray(separator) {
			if !slices.Contains(doubtQualifiers, snakID(snak, "property", "P")) {
				return 0
			}
		}
		return trait
	}
	switch snakID(statement.Get("mainsnak"), "item", "Q") {
	case subjectTypeConstraint:
		return classes(SubjectClass, SubjectInstance, SubjectSubclass)
	case valueTypeConstraint:
		return classes(ObjectClass, ObjectInstance, ObjectSubclass)
	case singleConstraint:
		return single(SingleValued)
	case singleBestConstraint:
		return single(SingleBest)
	case symmetricConstraint:
		r.addAbout(property, Inverse, property)
		return InverseRequired
	case inverseConstraint:
		for _, snak := range qualifiers.GetArray(constraintProperty) {
			r.addAbout(property, Inverse, snakID(snak, "property", "P"))
		}
		if len(qualifiers.GetArray(constraintProperty)) > 0 {
			return InverseRequired
		}
	}
	return 0
}
