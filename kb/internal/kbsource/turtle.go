package kbsource

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/factmill/factmill/internal/stream/input"
)

// maxTurtleDepth bounds brackets within brackets.
const maxTurtleDepth = 1000

// isTurtle reports whether RDF opens with a directive, or is called Turtle and needs more than the
// reader of N-Triples, which uses every core. DBpedia's .ttl files do not.
func isTurtle(start []byte, extension string) bool {
	first, _, _ := cutToken(asString(start))
	if first == "@prefix" || first == "@base" || strings.EqualFold(first, "PREFIX") || strings.EqualFold(first, "BASE") {
		return true
	}
	if len(start) > headSize/2 { // The last line may be cut short.
		start = start[:bytes.LastIndexByte(start, '\n')+1]
	}
	return extension == ".ttl" && slices.ContainsFunc(strings.Split(asString(start), "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && line[0] != '#' && new(triple).parse(line) != nil
	})
}

func readTurtle(ctx context.Context, in io.Reader, opts Options, emit Emit) error {
	statements := input.Splitter{
		Size: 4 * rowChunk, Limit: rowLimit, TooLong: fmt.Errorf("the statement is longer than the limit of %d MiB", rowLimit>>20),
		Cut: func(data []byte, _ bool) (int, error) { return wholeStatements(asString(data)), nil },
	}
	opts.Threads = 1 // A prefix holds from where it is declared.
	p := &turtleParser{out: newTripleReader(opts.Language), prefixes: map[string]string{}}
	return decode(ctx, statements.Blocks(in), opts, func() func(*chunk) error { return p.decode }, func(c *chunk) error { return emit(c.records) })
}

// A turtleParser follows the grammar of RDF 1.1 Turtle. Its first error ends the tokens, so every rule then returns.
type turtleParser struct {
	out      *tripleReader
	prefixes map[string]string
	base     *url.URL

	token, rest string
	triples     []triple // of this statement
	depth       int
	err         error
}

func (p *turtleParser) decode(c *chunk) error {
	p.out.chunk, p.out.lastHeld, p.rest = c, "", c.text()
	for p.next(); p.token != ""; {
		p.statement()
	}
	if p.err != nil {
		return &input.LineError{Line: c.Line + strings.Count(c.text()[:len(c.text())-len(p.rest)], "\n"), Err: p.err}
	}
	return nil
}

func (p *turtleParser) fail(err error) {
	if p.err == nil && err != nil {
		p.err, p.token = err, ""
	}
}

// next returns the current token and moves on.
func (p *turtleParser) next() string {
	token := p.token
	if p.err == nil {
		var err error
		p.token, p.rest, err = cutToken(p.rest)
		p.fail(err)
	}
	if !utf8.ValidString(p.token) {
		p.fail(input.ErrNotUTF8)
	}
	return token
}

func (p *turtleParser) accept(token string) bool {
	found := p.token == token
	if found {
		p.next()
	}
	return found
}

func (p *turtleParser) expect(token string) {
	if !p.accept(token) {
		p.unexpected(fmt.Sprintf("%q", token))
	}
}

func (p *turtleParser) unexpected(wanted string) {
	if p.token == "" {
		p.fail(fmt.Errorf("expected %s, but the file ends; is it cut short?", wanted))
	}
	p.fail(fmt.Errorf("expected %s in Turtle, not %q", wanted, clip(p.token)))
}

func (p *turtleParser) statement() {
	keyword := p.token
	switch {
	case keyword == "@prefix", strings.EqualFold(keyword, "PREFIX"):
		p.next()
		if !strings.HasSuffix(p.token, ":") {
			p.unexpected("a prefix such as ex:")
		}
		prefix := strings.Clone(strings.TrimSuffix(p.next(), ":"))
		p.prefixes[prefix] = strings.Clone(p.iri())
	case keyword == "@base", strings.EqualFold(keyword, "BASE"):
		p.next()
		var err error
		p.base, err = url.Parse(strings.Clone(p.iri()))
		p.fail(err)
	default:
		p.description()
		return
	}
	if keyword[0] == '@' {
		p.expect(".")
	}
}

// description reads a subject and all that is said of it.
func (p *turtleParser) description() {
	p.triples = p.triples[:0]
	standsAlone := p.token == "["
	if p.token[0] == '"' || p.token[0] == '\'' {
		p.unexpected("a subject")
	}
	subject := p.term()
	if !standsAlone || p.token != "." {
		p.predicates(subject)
	}
	p.expect(".")
	isObsolete := func(t triple) bool {
		return t.subject.isIRI && t.predicate.text == owl+"deprecated" && t.object.text == "true"
	}
	if slices.ContainsFunc(p.triples, isObsolete) {
		p.out.flaws.note(obsolete, subject.text)
		return
	}
	for i := 0; i < len(p.triples) && p.err == nil; i++ {
		p.out.triple(&p.triples[i])
	}
}

func (p *turtleParser) predicates(subject term) {
	for {
		predicate := term{text: rdf + "type", isIRI: true}
		if !p.accept("a") {
			predicate.text = p.iri()
		}
		for more := true; more; more = p.accept(",") {
			object := p.term()
			p.triples = append(p.triples, triple{subject, predicate, object})
		}
		if p.token != ";" {
			return
		}
		for p.token == ";" {
			p.next()
		}
		if p.token == "." || p.token == "]" {
			return
		}
	}
}

func (p *turtleParser) term() term {
	switch token := p.token; {
	case token == "":
		p.unexpected("a value")
	case token == "[", token == "(":
		p.blankNode()
	case strings.HasPrefix(token, "_:"):
		p.next()
	case token[0] == '"', token[0] == '\'':
		return p.literal()
	case token == "true", token == "false", strings.Trim(token, "+-.eE0123456789") == "" && strings.ContainsAny(token, "0123456789"):
		return term{text: p.next(), isLiteral: true}
	default:
		return term{text: p.iri(), isIRI: true}
	}
	return term{}
}

func (p *turtleParser) blankNode() {
	p.depth++
	if p.depth > maxTurtleDepth {
		p.fail(fmt.Errorf("brackets are nested more than %d deep, which is the limit", maxTurtleDepth))
	}
	if p.next() == "(" {
		for p.token != ")" && p.err == nil {
			p.term()
		}
		p.expect(")")
	} else if !p.accept("]") {
		p.predicates(term{})
		p.expect("]")
	}
	p.depth--
}

func (p *turtleParser) literal() term {
	quote := len(quoteOf(p.token))
	text, err := unescape(p.token[quote : len(p.token)-quote])
	p.fail(err)
	p.next()
	t := term{text: text, isLiteral: true}
	if p.accept("^^") {
		t.datatype = p.iri()
	} else if strings.HasPrefix(p.token, "@") {
		t.language = p.next()[1:]
	}
	return t
}

func (p *turtleParser) iri() string {
	iri, err := p.expand(p.token)
	if errors.Is(err, errNotIRI) {
		p.unexpected("an <IRI> or a prefix:name")
	}
	p.fail(err)
	p.next()
	return iri
}

var errNotIRI = errors.New("not an IRI")

func (p *turtleParser) expand(token string) (string, error) {
	if strings.HasPrefix(token, "<") {
		iri, err := unescape(token[1 : len(token)-1])
		return p.resolve(clean(iri)), err
	}
	prefix, name, found := strings.Cut(token, ":")
	namespace, declared := p.prefixes[prefix]
	switch {
	case !found || token[0] == '"' || token[0] == '\'':
		return "", errNotIRI
	case !declared:
		return "", fmt.Errorf("the prefix %q is not declared; give its address in an @prefix line", clip(prefix))
	}
	return clean(namespace + strings.ReplaceAll(name, `\`, "")), nil
}

// resolve completes a relative IRI. net/url escapes letters that an IRI may hold, and drops a last "#".
func (p *turtleParser) resolve(iri string) string {
	if p.base == nil || strings.Contains(iri, "://") {
		return iri
	}
	path, fragment, hasFragment := strings.Cut(iri, "#")
	reference, err := url.Parse(strings.ReplaceAll(path, "%", "%25"))
	if err != nil || reference.IsAbs() {
		return iri
	}
	whole, err := url.PathUnescape(p.base.ResolveReference(reference).String())
	whole, _, _ = strings.Cut(whole, "#")
	if err != nil {
		return iri
	}
	if hasFragment {
		whole += "#" + fragment
	}
	return whole
}
