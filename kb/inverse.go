package kb

import "github.com/factmill/factmill/kb/internal/kbsource"

// An inverse is one-way: every father has a child, but a child's parent may be a mother. So a property keeps one only
// if a constraint demands it, or if nothing shows the property to be wider than the reverse of its inverse.

const (
	inverseSample = 2000 // links a property
	maxScan       = 4096 // statements searched for the reverse of one link

	inverseShare     = 0.4  // of links that must be repeated in reverse, both ways
	alternativeShare = 0.02 // of a property's reverses, from which a second kind of them counts
	lopsidedShare    = 0.85 // of its inverse's share of repeated links, under which a property is the wider one
)

// sample looks for the reverse of an even share of each property's links. A link to an entity with
// no statements of its own tells nothing.
func (s *survey) sample(e Entity) {
	for _, link := range s.k.Out(e) {
		if link.Entity == e || int(link.Property) >= len(s.usages) {
			continue
		}
		u := &s.usages[link.Property]
		if slot(mix(mix(uint64(e), 0), rune(link.Entity)), u.links) >= inverseSample {
			continue
		}
		back, want := s.k.Out(link.Entity), e
		if len(back) == 0 {
			continue
		}
		if len(s.k.In(e)) < len(back) {
			back, want = s.k.In(e), link.Entity
		}
		if len(back) > maxScan {
			continue
		}
		u.sampled++
		for _, reverse := range back {
			if reverse.Entity == want && int(reverse.Property) < len(s.usages) {
				if u.reversals == nil {
					u.reversals = map[Property]int{}
				}
				u.reversals[reverse.Property]++
			}
		}
	}
}

// commonestReverse returns the property that most often repeats p in reverse, if it does so for a share of p's links.
func (s *survey) commonestReverse(p Property, share float64) Property {
	u := &s.usages[p]
	best, most := noProperty, 0
	for q, count := range u.reversals {
		if count > most || count == most && q < best {
			best, most = q, count
		}
	}
	if atLeast(most, u.sampled) < share {
		return noProperty
	}
	return best
}

// wider reports whether the statements show that p can hold where q does not hold in reverse: another property
// is p's reverse too, as "mother" is beside "father", or q repeats far less of p than p does of q.
func (s *survey) wider(p, q Property) bool {
	u, v := &s.usages[p], &s.usages[q]
	for other, count := range u.reversals {
		if other != q && float64(count) >= alternativeShare*float64(u.reversals[q]) && s.commonestReverse(other, inverseShare/2) == p {
			return true
		}
	}
	atMost := 1 - atLeast(u.sampled-u.reversals[q], u.sampled)
	return atMost < lopsidedShare*atLeast(v.reversals[p], v.sampled)
}

// settleInverses marks the stated inverses that hold, and infers one where none is stated.
func (s *survey) settleInverses(schemas []storedSchema) {
	statedBy := map[Property][]Property{}
	for p, schema := range schemas {
		if schema.findings&statedInverse != 0 {
			statedBy[schema.inverse] = append(statedBy[schema.inverse], Property(p))
		}
	}
	for p := range Property(len(schemas)) {
		schema := &schemas[p]
		q, holds := schema.inverse, schema.stated&kbsource.SeveralInverses == 0
		if schema.findings&statedInverse == 0 {
			q = s.commonestReverse(p, inverseShare)
			holds = q != noProperty && s.commonestReverse(q, inverseShare) == p
		} else if schema.stated&kbsource.InverseRequired == 0 && schemas[q].stated&kbsource.InverseRequired != 0 {
			holds = false // The constraint was put on one side only.
		}
		if holds && q != p && schema.stated&kbsource.InverseRequired == 0 {
			others := statedBy[p]
			holds = (len(others) == 0 || len(others) == 1 && others[0] == q) && !s.wider(p, q)
		}
		if holds {
			schema.inverse, schema.findings = q, schema.findings|hasInverse
		}
	}
}

// resurveyed is how many entities are looked at to settle the inverses of a file of version 1.
const resurveyed = 100_000

// resettleInverses corrects the schemas of a file of version 1, which took every inverse to hold both ways.
func (k *KB) resettleInverses(schemas []storedSchema) {
	s, step := &survey{k: k, usages: make([]usage, len(schemas))}, k.Entities()/resurveyed+1
	var doubted []Property
	for p := range Property(len(schemas)) {
		schema := &schemas[p]
		s.usages[p].links = int(schema.count) / step
		if schema.findings&hasInverse != 0 && schema.inverse != p {
			doubted = append(doubted, p)
		}
		if int(schema.inverse) >= len(schemas) {
			return
		}
	}
	for _, p := range doubted {
		schema := &schemas[p]
		if isIRI(k.PropertyID(p)) && (schema.findings|schemas[schema.inverse].findings)&statedInverse != 0 { // owl:inverseOf
			schema.stated |= kbsource.InverseRequired
			schema.findings |= statedInverse
		}
		schema.findings &^= hasInverse
	}
	if len(doubted) > 0 {
		for e := 0; e < k.Entities(); e += step {
			s.sample(Entity(e))
		}
		s.settleInverses(schemas)
	}
}

// indexInverses lists, for each property, those that have it as their inverse.
func (k *KB) indexInverses() map[Property][]Property {
	implying := map[Property][]Property{}
	for p, schema := range k.schemas() {
		if schema.findings&hasInverse != 0 {
			implying[schema.inverse] = append(implying[schema.inverse], Property(p))
		}
	}
	return implying
}
