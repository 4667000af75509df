package kbsource

import (
	"fmt"
	"slices"
	"strings"
)

// What can be wrong with a statement and not stop a build, which may have taken hours.
const (
	malformedClaim = "left out as malformed"
	unreadableDate = "left out, because the date is not valid"
	approximate    = "left out, because it is marked as approximate, and a KB's dates are exact"
	obsolete       = "left out, because it describes a term that is marked as obsolete"
	placeholder    = "read as it stands, but the object may mean that there is none; if so, remove the row"
)

// flaw counts the statements that have one fault.
type flaw struct {
	what, first string
	count       int
}

func (f flaw) Error() string {
	if f.count == 1 {
		return fmt.Sprintf("the statement %q was %s", f.first, f.what)
	}
	return fmt.Sprintf("each of %d statements, starting with %q, was %s", f.count, f.first, f.what)
}

// flaws holds each kind of flaw once.
type flaws []flaw

func (all *flaws) add(more ...flaw) {
	for _, f := range more {
		if i := slices.IndexFunc(*all, func(met flaw) bool { return met.what == f.what }); i >= 0 {
			(*all)[i].count += f.count
		} else {
			*all = append(*all, f)
		}
	}
}

// note adds a flaw of the statement that has these parts.
func (all *flaws) note(what string, parts ...string) {
	for i, part := range parts {
		parts[i] = clip(part)
	}
	all.add(flaw{what, strings.Clone(strings.Join(parts, " ")), 1})
}
