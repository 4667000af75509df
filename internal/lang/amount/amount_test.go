package amount

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/factmill/factmill/internal/testenv"
)

func TestRead(t *testing.T) {
	for _, c := range []struct{ spelled, rest, want string }{
		{"$17.6 billion", " in sales", "17600000000 USD"}, {"£103.5m", ".", "103500000 GBP"}, {"US$2bn", ",", "2000000000 USD"},
		{"C$1.1 million", "", "1100000 CAD"}, {"EUR 5 million", "", "5000000 EUR"}, {"1.8 billion euros", "", "1800000000 EUR"},
		{"Rs 12 crore", "", "120000000 INR"}, {"2,80,000", " people", "280000"}, {"1,200", ", up", "1200"}, {"12", " months", "12"},
		{"30 per cent", "", "30 %"}, {"9.9%", "-owned", "9.9 %"}, {"1.85 m", " tall", "1.85 m"}, {"40 km²", "", "40 km2"}, {"3", " milestones", "3"},
		{"", "21st century", "0"}, {"", "A380", "0"}, {"", "$", "0"},
	} {
		a, length := Read(c.spelled + c.rest)
		if a.String() != c.want || length != len(c.spelled) {
			t.Errorf("%q: got %v in %d bytes, want %s", c.spelled+c.rest, a, length, c.want)
		}
	}
}

func TestAnAmountReadsBackFromItsString(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		want := Amount{float64(rapid.Int64Range(0, 1e13).Draw(t, "hundredths")) / 100, rapid.SampledFrom(units).Draw(t, "unit").unit}
		got, _ := Read(want.String())
		if got != want || UnitOfItem(ItemOfUnit(want.Unit)) != want.Unit {
			t.Fatalf("%v came back as %v", want, got)
		}
	})
}
