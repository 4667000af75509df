package corpus

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/lang/token"
	"github.com/factmill/factmill/internal/testenv"
	"github.com/factmill/factmill/nlp"
)

func mended(text string) *Document {
	d := &Document{Text: unwrap(text)}
	d.Mend()
	return d
}

var flawed = [][2]string{
	{"born in Copen-\nhagen, mar-\r\n  ried in Oak-\nhurst", "born in Copenhagen, married in Oakhurst"},
	{"BORN IN COPEN-\nHAGEN to Ann Mc-\nDonald of Toron-\nto and Hard-\ning", "BORN IN COPENHAGEN to Ann McDonald of Toronto and Harding"},
	{"a German-\nborn, Oscar-\nwinning, well-\nknown co-\nfounder", "a German-born, Oscar-winning, well-known co-founder"},
	{"Jean-\nPaul's ex-\nwife and son-in-\nlaw of Stratford-\nupon-Avon", "Jean-Paul's ex-wife and son-in-law of Stratford-upon-Avon"},
	{"the pre-\nand post-war F-\n16, a 42-\nyear-old (1850–\n1921)", "the pre- and post-war F-16, a 42-year-old (1850–1921)"},
	{"Zel-\nmark, or Zel-mark", "Zel-mark, or Zel-mark"},
	{"in Zel\u00ad\nmark, Zel¬\nmark and Zel\u2010\nmark, a manu- facturer", "in Zelmark, Zelmark and Zelmark, a manufacturer"},
	{"born in Copen-\n\n12\n\n\fhagen.", "born in Copenhagen."},
	{"It was founded by\n\fRobert Innes.", "It was founded by Robert Innes."},
	{"It was founded by\n3\n\fRobert Innes, born in\n\f5\nLeeds.", "It was founded by Robert Innes, born in Leeds."},
	{"It was founded by\n\n12\n\nRobert Innes, born in\nPage 2 of 9\nLeeds.", "It was founded by Robert Innes, born in Leeds."},
	{"Rosa Dell married\n\n- 7 -\n\n\fHugh Tennant, a vet.", "Rosa Dell married Hugh Tennant, a vet."},
	{"Born in Bonn.\n\n3\n\n\fHe died.", "Born in Bonn.\n\nHe died."},
	{"A History of Glass\fHallam made it.", "A History of Glass\n\nHallam made it."},
	{"It was led by\n\nReport 1\n\fAnn Lee, of\n\nReport 2\n\fLeeds.", "It was led by Ann Lee, of Leeds."},
	{"Rosa Dell was born in New\nYork in 1931.", "Rosa Dell was born in New York in 1931."},
	{"a co\u2011founder, mar\u00adried, Le\u200beds, born\u200bin, Ro\u200dme\ufeff", "a co-founder, married, Leeds, born in, Rome"},
	{"She\ufb03eld, Ｌｅｅｄｓ, 𝐑𝐨𝐦𝐞, Ko\u0308ln, 3\u00a0May\u202f1950", "Sheffield, Leeds, Rome, Köln, 3 May 1950"},
	{"didn&#39;t, AT&amp;T, AT&amp;amp;T, K&ouml;ln&nbsp;&#x41; &amp;notit;", "didn't, AT&T, AT&T, Köln A &notit;"},
	{`didn\'t \"go\" to K\u00f6ln, K\xc3\xb6ln or K\xf6ln \ud83d\ude00.\nShe was born in\nthe Hague.`, "didn't \"go\" to Köln, Köln or Köln.\nShe was born in the Hague."},
	{`in <b>W</b>arsaw<sup>2</sup>, <a href="/x?a>b" hidden>10</a><sup>6</sup><!-- no --><script>f(1<2)</script>.<BR/>So`, "in Warsaw, 10⁶.\nSo"},
	{"Annâ€™s co- founder in KÃ¶ln, Bo\u0092s in Â«NÃ®mes", "Ann’s co-founder in Köln, Bo’s in «Nîmes"},
	{"\x1b[1;32mAnn\x1b[0m Lee", "Ann Lee"},
	{"One&lt;/p&gt;Two", "One\n\nTwo"},
	{"By:<li>Ann<li>Bo", "By:\n- Ann\n- Bo"},
	{"By: • Ann • Bo", "By:\n• Ann\n• Bo"},
	{"**Ann Lee** of [Leeds](https://example.org/a_(b)).", "Ann Lee of Leeds."},
	{"Ilka 👩‍🔬 of Acme® was born in🎉Warsaw 🇵🇱.", "Ilka of Acme was born in Warsaw."},
	{"in Bremen.[1][2] She [3, 4] died[citation needed] in Ely² in 1950.¹˒²He went[a].", "in Bremen. She died in Ely in 1950. He went."},
	{"in Malmo.She died in 1950.A son of Dr.Lee lives", "in Malmo. She died in 1950. A son of Dr. Lee lives"},
}

var clean = []string{
	"Zoë Müller (1850–1921) of Köln wrote “B♭ major”, 10⁶ m² and ¹⁴C; R&D, AT&T; a<b and c>d, <ann@example.org>.",
	"Short- and long-term, pre- or post-war; benzo[a]pyrene, “[t]he [a] thing”, [1990] and [0, 1]; 2**3**4.",
	`C:\new\table, \times, \textbf{x}, U.S.Navy, Ph.D, Amazon.Com, example.org/a.Html, fmt.Println(x)`,
	"[1] Smith, 1990\n\n12\n\nThe firm was founded by-\nAnn Lee",
	"It was founded by:\n– ann, and\n– bo, and\n(a) cy, and\n•di",
	"Telecom S.p.A of SÃO PAULO sold “MAÇÃ” and A[i].",
	"Early life\nRosa Dell was born in Leeds.\nHer first works\nThe Mill",
	"می\u200cخواهم",
}

func TestMend(t *testing.T) {
	for _, c := range flawed {
		if got := mended(c[0]).Text; got != c[1] {
			t.Errorf("%q:\n got %q\nwant %q", c[0], got, c[1])
		}
	}
	for _, text := range clean {
		if got := mended(text); got.Text != text || got.mending != nil {
			t.Errorf("%q became %q", text, got.Text)
		}
	}
}

func TestMendingMovesWhatPointsIntoTheText(t *testing.T) {
	const text = "<p>In Copen-\nhagen[1] and\fK&ouml;ln."
	at := func(part string) int { return strings.Index(text, part) }
	links := []Link{{Start: at("Copen"), End: at("[1]")}, {Start: at("K&"), End: at(".")}}
	d := Document{Text: text, Links: links, Citations: []Citation{{At: at(" and")}}, PageStarts: []int{0, at("K&")}}
	d.Mend()
	got := []string{d.Text[d.Links[0].Start:d.Links[0].End], d.Text[d.Links[1].Start:d.Links[1].End], d.Text[d.Citations[0].At:], d.Text[d.PageStarts[1]:]}
	if !slices.Equal(got, []string{"Copenhagen", "Köln", " and Köln.", "Köln."}) || links[0].Start != at("Copen") {
		t.Errorf("got %q, and the caller's links are %v", got, links)
	}
}

func drawFlawed(t *rapid.T) string {
	parts := []string{
		"Copen", "hagen", "the", "Zoë", "by", "12", "Page 3", " ", " ", "\n", "\r\n", "\f", "-", "–", ".", ",", ";", "&", "amp;", "&lt;", "&#10;", "<", ">", "p", "<b>",
		"</li>", "<li>", "<sup>", "</sup>", "<!--", "-->", `\`, `\n`, `\u00ad`, "[", "]", "[1]", "**", "•", "Ã", "â€", "™", "\u0092", "²", "\u00ad", "\u200b", "\u200d", "\u00a0", "\u0308", "\ufb01", "🎉",
	}
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(parts), rapid.StringN(1, 1, -1)), 0, 60).Draw(t, "parts"), "")
}

func TestMendingTwiceChangesNothingMore(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		once := mended(drawFlawed(t)).Text
		if twice := mended(once).Text; twice != once || !utf8.ValidString(once) {
			t.Fatalf("%q became %q", once, twice)
		}
	})
}

func TestEveryMendedTokenLeadsBackToItsWriting(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		text := unwrap(drawFlawed(t))
		d, last := mended(text), nlp.Span{}
		for _, word := range token.Split(d.Text, token.Style{}, nil) {
			at := d.WrittenSpan(word)
			if at.Start < last.Start || at.End < last.End || at.Start >= at.End || !utf8.ValidString(at.In(text)) {
				t.Fatalf("%q of %q is at %v, after %v", word.In(d.Text), d.Text, at, last)
			}
			if back := d.MendedSpan(at); back.Start > word.Start || back.End < word.End {
				t.Fatalf("%v of %q came back as %v", word, d.Text, back)
			}
			if spelled := word.In(d.Text); spelled == "Zoë" && (!strings.HasPrefix(at.In(text), "Z") || !strings.HasSuffix(at.In(text), "ë")) {
				t.Fatalf("%q is written %q", spelled, at.In(text))
			}
			last = at
		}
	})
}

func BenchmarkMend(b *testing.B) {
	for name, text := range map[string]string{
		"clean":  "Zoë Müller (3 May 1950 – 2 June 2001) was a German-born painter, who worked in Leeds for most of her life. She married Tom Reed in 1975.\n\n",
		"flawed": "<p>Zoë M&uuml;ller (3 May 1950 – 2 June 2001) was a German-born pain-\nter,[1] who worked in Leeds for most of her life.She married Tom Reed.</p>",
	} {
		text = strings.Repeat(text, 50)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				(&Document{Text: text}).Mend()
			}
		})
	}
}
