package train

import (
	"context"
	"slices"

	"github.com/factmill/factmill/internal/pipeline/fold"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/mention"
	"github.com/factmill/factmill/kb"
)

// prepared returns a copy of the job with its profile chosen and its labels numbered.
func (j *Job) prepared(ctx context.Context) (*Job, error) {
	job := *j
	job.Gold = slices.Clone(j.Gold)
	err := job.chooseProfile(ctx)
	if job.Head != nil && !job.Profile.Terms { // The head learns from reviewed sentences in the classifier's place.
		job.Gold = slices.DeleteFunc(job.Gold, func(g *Labelled) bool { return g.review })
	}
	job.prepareLabels()
	job.chooseExtras()
	return &job, err
}

// chooseProfile decides whether the rules for names suit the data, or the model must learn its own entities.
// In that case it learns them, and turns the pages into labelled texts.
func (j *Job) chooseProfile(ctx context.Context) error {
	distant := j.Tuning != nil && len(j.Sample.Pages) > 0 // An encoder learns from pages only as labelled texts.
	if j.NewMatcher != nil || !distant && j.aboutEntities() {
		return nil
	}
	var view *fold.View
	if j.KB != nil {
		view = &fold.View{KB: j.KB}
	}
	j.terms = &link.Terms{Classes: chooseClasses(j.Gold)}
	profile := j.Profile
	profile.Terms, profile.Portable = true, true
	j.linker = link.New(view, &link.Lexicon{Terms: j.terms}, profile)
	j.linker.Encoder = j.Encoder
	byPeople := j.peopleMarkTerms()
	if !byPeople && !distant && !j.kbNamesTerms() {
		j.terms = nil
		return nil
	}
	j.Profile, j.terms.FromKB = profile, !byPeople
	for _, g := range j.Gold {
		if byPeople && len(g.Checked) > 0 {
			g.addSidesAsEntities()
		}
	}
	if err := j.labelPages(ctx); err != nil {
		return err
	}
	j.terms.Classes = chooseClasses(j.Gold)
	j.prepareLabels()
	j.linker.Profile = j.Profile
	return j.learnTerms(ctx)
}

// aboutEntities reports whether many texts are each about one entity, as an encyclopedia's are. The rules for names make much of that.
func (j *Job) aboutEntities() bool {
	pages := slices.Clone(j.Sample.Pages[:min(len(j.Sample.Pages), pilotPages)])
	about := 0
	for _, p := range pages {
		if p.Entity != "" || j.KB.OfPage("", p.Title) != kb.None {
			about++
		}
	}
	if len(pages) == 0 {
		var finder mention.Finder
		for _, g := range j.Gold[:min(len(j.Gold), pilotPages)] {
			pages = append(pages, &g.Member)
			parse, err := g.Parsed()
			if err == nil && g.Title != "" && hasNamedTopic(finder.Find(parse, g.Title, nil), g.Title) {
				about++
			}
		}
	}
	return 2*about > len(pages)
}

// hasNamedTopic reports whether a text's title is mostly a name that it comes back to.
func hasNamedTopic(p *mention.Discourse, title string) bool {
	return p.Topic != mention.None && p.Referents[p.Topic].Count > 1 && 2*len(p.Label(p.Topic)) >= len(title)
}

// peopleMarkTerms reports whether most labelled facts come with their text's entities, or have a side that is not a name.
func (j *Job) peopleMarkTerms() bool {
	var finder mention.Finder
	all, terms := 0, 0
	for i := 0; i < len(j.Gold); i += 1 + len(j.Gold)/pilotPages {
		g := j.Gold[i]
		parse, err := g.Parsed()
		if err != nil || len(g.Checked)+len(g.Entities) == 0 {
			continue
		}
		p := finder.Find(parse, g.Title, nil)
		for _, f := range g.Facts {
			all++
			if len(g.Entities) > 0 || referentsAt(p, f.Subject) == nil || referentsAt(p, f.Object) == nil {
				terms++
			}
		}
	}
	return 2*terms > all
}

// kbNamesTerms reports whether most subjects of the KB's statements, as the pages write them, are not names of people, places or organisations.
func (j *Job) kbNamesTerms() bool {
	var finder mention.Finder
	all, terms := 0, 0
	for _, page := range j.Sample.Pages[:min(len(j.Sample.Pages), pilotPages)] {
		parse, err := page.Parsed()
		if err != nil {
			continue
		}
		p := finder.Words(parse, noVectors)
		listed, names := j.linker.Listed(p), p.NameTypes()
		subjects := map[kb.Entity]bool{}
		for st := range j.statementsAmong(listed) {
			subjects[st.subject] = true
		}
		for _, t := range listed {
			if subjects[t.Entity] {
				all++
				terms += flag(names[t.End-1] == mention.Concept)
			}
		}
	}
	return 2*terms > all
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// addSidesAsEntities makes do with the sides of the facts where a text's entities are not labelled.
func (g *Labelled) addSidesAsEntities() {
	if len(g.Entities) > 0 {
		return
	}
	for _, f := range g.Facts {
		g.Entities = append(g.Entities, Entity{Spans: f.Subject}, Entity{Spans: f.Object})
	}
}
