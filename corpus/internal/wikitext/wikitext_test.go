package wikitext

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/factmill/factmill/corpus/internal/prose"
)

// markup pairs wikitext with its prose, in which a link is written <words→target>.
var markup = [][2]string{
	// Emphasis, entities and tags.
	{"'''Mira''' wrote ''Tides'' and '''''Salt'''''.", "Mira wrote Tides and Salt."},
	{"''The Packet'''s editor met '''Mira''''s aunt.", "The Packet's editor met Mira's aunt."},
	{"R&D cost 5&nbsp;&euro; &#8211; &copy=1; x < y & z.", "R&D cost 5 € – &copy=1; x < y & z."},
	{"A <span class=x>red</span><br/>barn of 9 m<sup>2</sup>, 4<sup>th</sup> in H<sub>2</sub>O.", "A red barn of 9 m², 4th in H2O."},
	{"Type <nowiki>[[a]] {{b</nowiki> in a List<T>.", "Type [[a]] {{b in a List<T>."},
	{"__NOTOC__Use __init__ here.<!-- {{ [[ -->", "Use __init__ here."},
	{"Run:\n<pre>{{ <!--</pre>\n<source lang=c>}}</source>\nThen stop.", "Run:\n\nThen stop."},
	{`Let <math>x_1 \le 2\pi</math> be <math>\frac{a}{b}</math>.` + "\n:<math>y=x</math>", "Let x1 ≤ 2π be …."},

	// Lines.
	{"One\nline.\n\nTwo.\n* a pear\n** a fig\nThree.", "One line.\n\nTwo.\n\na pear\n\na fig\n\nThree."},
	{"Lead.\n==Life== <!-- c -->\nBorn.\n== See also ==\n* X\n=== More ===\nY\n== Death ==\nDied.", "Lead.\n\nBorn.\n\nDied."},
	{"Works:\n* {{cite book|title=Tides}} (reprint)\n* Salt", "Works:\n\nSalt"},
	{"Before.\n:{| class=t\n|\n{|\n| in\n|}\ncell\n|}\nAfter.", "Before.\n\nAfter."},
	{"{{Start table}}\n! Year\n|-\n| 1990\n|}\nAfter.", "After."},
	{"{|\n| open\n{{end}}\n== H ==\nKept.\n{{begin}}\n|}", "Kept."},

	// Links.
	{"[[salt marsh]]es by [[Old_Fen#North|the ''fen'']]", "<salt marshes→Salt marsh> by <the fen→Old Fen>"},
	{"[[Wick (town)|]], [[A&amp;B]], [[Caf%C3%A9|it]], [[#Life|below]]", "<Wick→Wick (town)>, <A&B→A&B>, <it→Café>, below"},
	{"[[CSI: Wick]] [[wikt:fen|fen]] [[:de:Moor|moor]] [[w:Fen|F]] [[de:Moor]] [[zh-yue:X]]", "<CSI: Wick→CSI: Wick> fen moor <F→Fen>"},
	{"[[File:a.png|thumb|By [[Mira]] [1]]]A [[Bild:b.JPG|x]] pier.[[Category:Piers|A]]", "A pier."},
	{"See [https://example.org/a?b=c the ''list''] and [[Range|[0, 1)]] [sic].", "See the list and <[0, 1)→Range> [sic]."},

	// Unclosed markup costs no whole sentence.
	{"Kept.<ref>lost\nAlso kept.<ref>note</ref>", "Kept. Also kept."},
	{"Kept. {{cite|a=[[b]]\n\nAlso {{nowrap|kept}}.", "Kept.\n\nAlso kept."},
	{"By [[Mira Holt|Mira and [[Wick]].\n\nNext]].", "By Mira and <Wick→Wick>.\n\nNext."},
	{"Born in Esk.<ref>x Died in Wick.<ref name=a>{{cite|b}} Sang.", "Born in Esk.\n\nx Died in Wick.\n\nSang."},
	{"Born{{cite|url=a.b|title=T. Died in [[Wick|it]].", "Born\n\nT. Died in <it→Wick>."},
	{"Kept. <!-- lost\nAlso kept.", "Kept. Also kept."},

	// Templates.
	{"{{Infobox|a={{plainlist|\n* [[X]]\n}}\n|b={{{1|}}}\n|}}\nMira{{efn|a}} sang{{cn}}.", "Mira sang."},
	{"Mira ({{IPAc-en|m|{|r}}, {{IPA|fr|miʁa}}; born 1950) says {{IPA|/a/}}.", "Mira (born 1950) says /a/."},
	{"A {{Template:No_wrap|1=[[x]] = y}} {{resize|90%|z}} {{abbr|UN|United Nations}}", "A <x→X> = y z UN"},
	{"On {{Birth date and age|df=y|1950|02|03}}, {{start date|1999|5}}, {{dts|2001-12-09}}", "On 3 February 1950, May 1999, December 9, 2001"},
	{"{{as of|2020|3|lc=y}}; {{circa}} 900; {{reign|10|20}}; {{OldStyleDate|May 2|1901|April 19}}", "as of March 2020; c. 900; r. 10–20; May 2, 1901"},
	{"{{convert|1|mi}}, {{cvt|2500|-|3000|m|ft}}, {{convert|6|ft|2|in|cm}}, {{convert|-4|C|0}}", "1 mile, 2,500–3,000 m, 6 ft 2 inches, -4 °C"},
	{"a {{convert|3|acre|adj=on}} lot in {{convert|2|e6sqmi|km2}}", "a 3-acre lot in 2 million square miles"},
	{"{{date|2001-05-04}}, {{date|May 2001|mdy}}: a {{convert|9|mi|km|adj=mid|-long}} road", "4 May 2001, May 2001: a 9-mile-long road"},
	{"{{formatnum:1234567.891}}, {{frac|1|1|2}}, {{val|6.2|e=-3|u=g}}, {{US$|4}}, {{ordinal|22}}", "1,234,567.891, 1 1/2, 6.2×10⁻³ g, US$4, 22nd"},
	{"Paid $5 (${{formatnum:{{inflation|US|5|1900}}}} today) at {{coord|1|2|N|3|4|W}}.", "Paid $5 at 1°2′N 3°4′W."},
	{"{{lang-fr|Île}}, {{langx|de|Insel}}, {{lang|it|Isola}}, {{transl|ru|ALA|ostrov}}", "French: Île, German: Insel, Isola, ostrov"},
	{"{{nihongo|Pier|桟橋|sanbashi}} and {{nihongo||島|shima}}", "Pier (桟橋, sanbashi) and shima (島)"},
	{"{{USS|Tern|AM-31}}, {{HMS|Wren||2}}", "<USS Tern→USS Tern (AM-31)>, <Wren→HMS Wren>"},
	{"{{sortname|Mira|Holt|dab=poet}} of {{ill|Wick|de|Wiek}}, {{NOR}}", "<Mira Holt→Mira Holt (poet)> of <Wick→Wick>, <Norway→Norway>"},
	{"1900{{ndash}}1910{{snd}}Mira{{'s}} H{{chem|2|O}} {{PAGENAME}}", "1900–1910 – Mira's H2O Wick"},
	{"Mira ({{birth date text|4 May 1950}} – {{dya|2001|1950}}), Jo (born {{birth based on age as of date|45|2019|3|4}})", "Mira (4 May 1950 – 2001), Jo (born 1973 or 1974)"},
	{"For {{fb|KAZ}} and {{flag|Peru}} in {{city-state|Wick|Ohio}}", "For <Kazakhstan→Kazakhstan> and <Peru→Peru> in <Wick→Wick, Ohio>, Ohio"},
	{"Born in {{unknown|Esk}} and died in {{flagicon|X}} Wick, it is spoken of{{cn}}.", "Born in … and died in Wick, it is spoken of."},
	{"Born in <s>Esk</s> {{update span|Wick}}.{{blist|One|Two}}{{columns-list|2|Three}}", "Born in Wick.\n\nOne\n\nTwo\n\nThree"},
	{"==Notes, references and sources==\nA book.\n==Sources==\nIt rises here.\n==Sources==\n* A book", "It rises here."},
	{"She said:{{quote|text=Go home.|author=X}}They went.", "She said:\n\nGo home.\n\nThey went."},
}

func convert(t testing.TB, source string) prose.Prose {
	t.Helper()
	p, err := new(Converter).Convert(Article{Title: "Wick", Source: source})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestProse(t *testing.T) {
	for _, pair := range markup {
		p := convert(t, pair[0])
		got := p.Text
		for _, link := range slices.Backward(p.Links) {
			got = got[:link.Start] + "<" + got[link.Start:link.End] + "→" + link.Target + ">" + got[link.End:]
		}
		if got != pair[1] {
			t.Errorf("%q\n got %q\nwant %q", pair[0], got, pair[1])
		}
	}
}

const cited = `A.<ref name="x/1" /> B.<ref>{{Cite web |title=''Log'' |url=http://example.org/?a=b}}</ref>` +
	` C.{{sfn|Holt|1990|p=4}} D.<ref>Parish roll.</ref><ref group=n>A remark.</ref> E.<ref>{{cite web|url=javascript:x|title=T}}</ref>
== References ==
<references><ref name=x/1>[https://example.org/r Roll]</ref></references>
* {{cite book|last=Holt|date=May 1990|title=Tides|doi=10.1/t}}`

func TestCitations(t *testing.T) {
	want := prose.Prose{Text: "A. B. C. D. E.", Citations: []prose.Citation{
		{At: 2, URL: "https://example.org/r", Title: "Roll"},
		{At: 5, URL: "http://example.org/?a=b", Title: "Log"},
		{At: 8, URL: "https://doi.org/10.1/t", Title: "Tides"},
		{At: 11, Title: "Parish roll."},
		{At: 14, Title: "T"},
	}}
	if got := convert(t, cited); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestCategoriesUseTheWikisOwnNames(t *testing.T) {
	got, err := new(Converter).Categories(Article{
		Site:   &Site{Namespaces: map[string]int{"kategorie": 14}},
		Source: "[[Kategorie:alte_Häfen|W]] [[ category : Piers ]] [[:Category:Shown]] <!-- [[Category:Hidden]] -->",
	})
	if want := []string{"Alte Häfen", "Piers"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestRedirect(t *testing.T) {
	for source, want := range map[string]string{" #redirect:[[old_fen#North|x]]\n{{R}}": "Old fen", "# [[Item]]": ""} {
		if got := Redirect(source); got != want {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}

func TestNestingLimit(t *testing.T) {
	var c Converter
	for _, marks := range [][2]string{{"{{small|", "}}"}, {"[[a|", "]]"}, {"{{sup|", "}}"}} {
		nested := func(depth int) Article {
			return Article{Source: strings.Repeat(marks[0], depth) + "x" + strings.Repeat(marks[1], depth)}
		}
		for _, depth := range []int{MaxDepth + 1, 100 * MaxDepth} {
			if _, err := c.Convert(nested(depth)); !errors.Is(err, ErrTooDeep) {
				t.Errorf("%d of %s: got %v", depth, marks[0], err)
			}
		}
		if p, err := c.Convert(nested(MaxDepth)); err != nil || p.Text != "x" {
			t.Errorf("%s at the limit: got %q and %v", marks[0], p.Text, err)
		}
	}
}

func TestNoTemplateIsListedTwice(t *testing.T) {
	rows := []string{strings.ToLower(strings.ReplaceAll(shipPrefixes, " ", ","))}
	for _, row := range patterns {
		rows = append(rows, row[0])
	}
	for names := range writers() {
		rows = append(rows, names)
	}
	seen := map[string]bool{}
	for name := range strings.SplitSeq(strings.Join(rows, ","), ",") {
		if seen[name] || name != strings.ToLower(name) {
			t.Errorf("%q is listed twice, or not in lower case", name)
		}
		seen[name] = true
	}
}

func FuzzConvert(f *testing.F) {
	for _, pair := range markup {
		f.Add(pair[0])
	}
	f.Add(cited)
	for _, names := range slices.Sorted(maps.Keys(writers())) {
		name, _, _ := strings.Cut(names, ",")
		f.Add("A ({{" + name + "|1|2|N|4}}).")
	}
	var used Converter
	f.Fuzz(func(t *testing.T, source string) {
		page := Article{Source: strings.ToValidUTF8(source, "é")}
		p, err := used.Convert(page)
		if _, scanErr := used.Categories(page); err != nil || scanErr != nil {
			return
		}
		if fresh, _ := new(Converter).Convert(page); fresh.Text != p.Text || len(fresh.Links) != len(p.Links) {
			t.Errorf("earlier pages changed %q to %q", fresh.Text, p.Text)
		}
		at := 0
		for _, link := range p.Links {
			if link.Start < at || link.End <= link.Start || !utf8.ValidString(p.Text[link.Start:link.End]) {
				t.Errorf("bad link in %+v", p)
			}
			at = link.End
		}
		for _, citation := range append(p.Citations, prose.Citation{At: len(p.Text)}) {
			if !utf8.ValidString(p.Text[:citation.At]) {
				t.Errorf("bad citation in %+v", p)
			}
		}
	})
}
