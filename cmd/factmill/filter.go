package main

import (
	"cmp"
	"fmt"

	"github.com/factmill/factmill/fact"
)

type filterFlags struct {
	MinConfidence confidence    `default:"${least=0.5}" placeholder:"X" help:"Keep facts with at least this confidence (default: ${least=0.5})."`
	Property      []string      `sep:"none" placeholder:"P" help:"Keep only this property, by id or label. Repeatable."`
	Status        []fact.Status `enum:"new,known,conflict,unlinked" placeholder:"S" help:"Keep only this status: new, known, conflict or unlinked. Repeatable."`
}

type confidence float64

// Validate is called by the flag parser.
func (c confidence) Validate() error {
	if c >= 0 && c <= 1 {
		return nil
	}
	return fmt.Errorf("%v is not between 0 and 1; write 80%% as 0.8", float64(c))
}

func (f *filterFlags) filter() fact.Filter {
	return fact.Filter{MinConfidence: float64(f.MinConfidence), Properties: f.Property, Statuses: f.Status}
}

// wantedFlags say which facts a run makes.
type wantedFlags struct {
	filterFlags
	Inferred bool `default:"${inferred=false}" negatable:"" help:"Add the facts that are likely but not stated."`
	Evidence uint `default:"10" placeholder:"N" help:"Keep this many sentences for a fact; 0 keeps all (default: 10)."`
}

func (f *wantedFlags) filter() fact.Filter {
	filter := f.filterFlags.filter()
	filter.Inferred, filter.Evidence = f.Inferred, cmp.Or(int(f.Evidence), -1)
	return filter
}
