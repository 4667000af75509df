package marked

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// guide is a way of labelling.
type guide struct {
	checked  []string // The properties that every text is labelled for. With none, any may be used.
	complete bool     // Every name is marked, with its type, and every pronoun and description that stands for one.
	// What a fact implies with the same subject and object, and with the two swapped.
	same, swapped map[string]string
}

// within stands for P131 between two places, the only case in which P150 is its inverse.
const within = "in"

var encyclopedia = guide{
	// A line each: of people, organisations, works and places.
	checked: strings.Fields(`
		P19 P20 P569 P570 P27 P551 P26 P22 P25 P40 P3373 P69 P108 P102 P54 P463 P166 P800
		P112 P571 P159 P740 P169 P488 P749 P355 P127
		P50 P57 P58 P161 P86 P175 P170 P577 P123 P178 P176 P264 P1877
		P17 P131 P150 P36 P1376 P6`),
	same: map[string]string{within: "P131", "P1376": within, "P159": "P131", "P749": "P127"},
	swapped: map[string]string{
		within: "P150", "P26": "P26", "P3373": "P3373", "P22": "P40", "P25": "P40", "P36": "P1376", "P1376": "P36",
		"P749": "P355", "P355": "P749", "P169": "P108", "P50": "P800", "P57": "P800", "P86": "P800", "P175": "P800", "P170": "P800",
	},
}

var news = guide{
	// A line each: of people, organisations and amounts.
	checked: strings.Fields(`
		P19 P20 P569 P570 P551 P26 P40 P3373 P69 P108 P102 P54 P463 P166 P39 P106
		P112 P571 P159 P169 P488 P127 P176 P6 P35
		P2139 P2295 P1128 P1082 P2046 P2048`),
	swapped: map[string]string{"P26": "P26", "P3373": "P3373", "P169": "P108"},
}

var general = guide{
	complete: true,
	// Two lines each of people and organisations, and then those of places, works and events.
	checked: strings.Fields(`
		P19 P20 P569 P570 P551 P27 P509 P119 P140 P172 P26 P451 P22 P25 P40 P3373 P1066 P106 P39 P410 P101 P1303 P413 P641
		P69 P108 P102 P54 P463 P241 P607 P166 P1344 P710 P800
		P112 P571 P576 P740 P159 P169 P488 P286 P749 P355 P127 P118 P115 P1056
		P2139 P2295 P1128 P1082 P2046 P2048
		P131 P150 P17 P36 P1376 P47 P30 P206 P706 P403 P37 P6 P35 P194
		P50 P57 P58 P162 P161 P86 P676 P175 P170 P84 P577 P123 P178 P176 P264 P272 P750 P449 P400 P136 P495 P364 P144 P179 P674 P1441 P840 P915
		P276 P585 P1346 P664 P31 P361 P527 P138 P155 P156 P1365 P1366 P137`),
	same:    encyclopedia.same,
	swapped: withPairs(encyclopedia.swapped, "P451", "P451", "P47", "P47", "P155", "P156", "P1365", "P1366", "P361", "P527", "P674", "P1441", "P1344", "P710"),
}

var guides = map[string]*guide{"news": &news, "general": &general, "open": {}}

// withPairs returns a copy of swapped in which each two of the properties are also the inverse of each other.
func withPairs(swapped map[string]string, properties ...string) map[string]string {
	swapped = maps.Clone(swapped)
	for pair := range slices.Chunk(properties, 2) {
		swapped[pair[0]], swapped[pair[1]] = pair[1], pair[0]
	}
	return swapped
}

// Inverse returns the property that a fact of another implies with its sides swapped, or "".
func Inverse(property string) string { return general.swapped[property] }

// fact joins two letters of a text.
type fact struct {
	subject    rune
	property   string
	object     rune
	qualifiers string
}

// withImplied returns the facts and all that they imply, sorted.
func (g *guide) withImplied(pending []fact) (facts []fact) {
	for ; len(pending) > 0; pending = pending[1:] {
		if f := pending[0]; f.property != "" && !slices.Contains(facts, f) {
			facts = append(facts, f)
			pending = append(pending, fact{f.subject, g.same[f.property], f.object, f.qualifiers}, fact{f.object, g.swapped[f.property], f.subject, f.qualifiers})
		}
	}
	slices.SortFunc(facts, func(a, b fact) int {
		return cmp.Or(cmp.Compare(a.subject, b.subject), cmp.Compare(a.property, b.property), cmp.Compare(a.object, b.object))
	})
	return slices.DeleteFunc(facts, func(f fact) bool { return f.property == within })
}
