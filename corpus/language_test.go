package corpus

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const french = "Elle a fondé une école dans le port, où elle est morte après avoir écrit ses mémoires."

func TestOtherLanguagesAreKnown(t *testing.T) {
	for _, text := range []string{
		french, "Ihr Leben\nSie wurde 1899 in Kiel geboren.\nSie hatte eine Werft.", "Ella nació en Vigo y fue una pintora.",
		"Она родилась в Риге и умерла в Москве.", "她于1899年出生在上海，后来在北京工作。", "Hän syntyi vuonna 1899 ja oli maalari.",
	} {
		if _, ok := (&Document{Text: text}).KeepEnglish(); ok {
			t.Errorf("%q was taken for English", text)
		}
	}
}

func TestEnglishIsKept(t *testing.T) {
	for _, text := range []string{
		"Proulx wrote À la recherche du port perdu et les îles sur une mer.", "Zoë Ørsted de la Peña married Đỗ Thị Hương.",
		"Wick FC (Ukrainian: Футбольний клуб імені великого міста) is a club.", "Les îles et les ports\nUne vie sur le quai\nDans la brume",
		"Write to a@b.com, c@d.com or e@f.com.", "MARA HOLT JOINED ACME.", "Acme hired Holt.\nElle est une peintre.",
	} {
		doc := Document{Text: text}
		if blanked, ok := doc.KeepEnglish(); !ok || blanked > 0 || doc.Text != text {
			t.Errorf("%q was lost", text)
		}
	}
}

func TestAForeignParagraphIsBlankedInPlace(t *testing.T) {
	const text = french + "\nShe was born in Wick."
	doc := Document{Text: text}
	blanked, ok := doc.KeepEnglish()
	if blanked != 1 || !ok || strings.TrimSpace(doc.Text) != "She was born in Wick." ||
		len(doc.Text) != len(text) || utf8.RuneCountInString(doc.Text) != utf8.RuneCountInString(text) {
		t.Errorf("got %q, %d, %v", doc.Text, blanked, ok)
	}
}
