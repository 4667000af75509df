package schema

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/factmill/factmill/fact"
)

// The limits of a schema.
const (
	MaxBytes     = 1 << 20 // Of its file, and of all its texts once YAML's aliases are written out.
	MaxRelations = 200
	MaxExamples  = 5000 // Of all relations together.

	// In characters.
	MaxID          = 100
	MaxDescription = 500
	MaxExample     = 2000
)

var errTooLarge = fmt.Errorf("the schema is over the limit of %d MiB; give so many labels to `factmill train --gold` as JSON Lines", MaxBytes>>20)

// place is a relation's own entry, or one of its examples. Both count from 1, and 0 is none.
type place struct{ relation, example int }

// Validate reports the first thing that keeps a schema from being used. [Read] and [Parse] call it.
func (s *Schema) Validate() error {
	_, err := s.firstFault()
	return err
}

func (s *Schema) firstFault() (place, error) {
	switch {
	case s == nil || len(s.Relations) == 0:
		return place{}, errors.New("the schema has no relations; " + shape)
	case len(s.Relations) > MaxRelations:
		return place{}, fmt.Errorf("the schema has %d relations, and the limit is %d", len(s.Relations), MaxRelations)
	}
	numbers, examples, size := map[string]int{}, 0, 0
	for i, r := range s.Relations {
		at, key := place{relation: i + 1}, strings.ToLower(strings.TrimSpace(r.ID)) // Filters ignore case.
		if key == "" {
			return at, fmt.Errorf(`relation %d has no "id"; give it a short name, such as acquired`, at.relation)
		}
		if numbers[key] > 0 {
			return at, fmt.Errorf("relations %d and %d both have the id %.100q; join their examples, or rename one", numbers[key], at.relation, r.ID)
		}
		if err := r.check(); err != nil {
			return at, fmt.Errorf("relation %.100q: %w", r.ID, err)
		}
		numbers[key], size = at.relation, size+len(r.Description)+len(r.Subject)+len(r.Object)
		for _, marked := range r.Examples {
			at.example, examples, size = at.example+1, examples+1, size+len(marked)
			if err := checkExample(marked); err != nil {
				return at, fmt.Errorf("relation %q, example %d: %w", r.ID, at.example, err)
			}
			if examples > MaxExamples {
				return at, fmt.Errorf("the schema has more than %d examples, which is the limit", MaxExamples)
			}
		}
		if size > MaxBytes {
			return place{}, errTooLarge
		}
	}
	return place{}, nil
}

func (r *Relation) check() error {
	switch subject, _ := TypeNamed(r.Subject); {
	case utf8.RuneCountInString(r.ID) > MaxID || strings.ContainsFunc(r.ID, unicode.IsControl):
		return fmt.Errorf("an id is one line of at most %d characters, with no tab", MaxID)
	case strings.TrimSpace(r.Description) == "":
		return errors.New(`it has no "description"; say what holds, with the subject first, as in: one company bought another`)
	case utf8.RuneCountInString(r.Description) > MaxDescription:
		return fmt.Errorf("its description is over the limit of %d characters; a sentence is enough", MaxDescription)
	case subject == fact.Date || subject == fact.Quantity:
		return fmt.Errorf("a %s can only be the object; swap the sides", subject)
	}
	return nil
}

func checkExample(marked string) error {
	if utf8.RuneCountInString(marked) > MaxExample {
		return fmt.Errorf("it is over the limit of %d characters; keep the sentences that state the fact", MaxExample)
	}
	_, err := ParseExample(marked)
	return err
}
