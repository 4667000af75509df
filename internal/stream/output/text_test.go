package output

import "testing"

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", ` "@a`: `' "@a`, "-0044": "-0044", "a\tb\r\nc\u2028d": "a b  c d", "\x1b[2J\u202eZoë\u200e": " [2J Zoë\u200e",
	} {
		if got := OneLine(Inert(text)); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
