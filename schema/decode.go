package schema

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/factmill/factmill/internal/stream/input"
)

const shape = `write "relations:" and under it a list, each item with an "id" and a "description"`

// maxNodes bounds the walk, since aliases let a small file stand for a vast one, or hold itself.
const maxNodes = 4 * (MaxExamples + 8*MaxRelations)

// decoder turns YAML's nodes into a schema. The library's own decoding would keep no lines, and mind the case of keys.
type decoder struct {
	Schema
	lines        map[place]int
	nodes, bytes int
}

func faultAt(n *yaml.Node, format string, args ...any) error {
	return &input.LineError{Line: n.Line, Err: fmt.Errorf(format, args...)}
}

func isEmpty(n *yaml.Node) bool { return n == nil || n.IsZero() || n.ShortTag() == "!!null" }

// visit counts a node against the limits, and follows it if it is an alias.
func (d *decoder) visit(n *yaml.Node) (*yaml.Node, error) {
	target := n
	if n.Kind == yaml.AliasNode {
		target = n.Alias
	}
	d.nodes, d.bytes = d.nodes+1, d.bytes+len(target.Value)
	if d.nodes > maxNodes || d.bytes > MaxBytes {
		return nil, faultAt(n, "with any aliases written out, the schema is over the limits of %d relations, %d examples and %d MiB", MaxRelations, MaxExamples, MaxBytes>>20)
	}
	return target, nil
}

// items returns those of a list. A lone value is a list of one.
func (d *decoder) items(n *yaml.Node) (items []*yaml.Node, err error) {
	switch {
	case isEmpty(n):
		return nil, nil
	case n.Kind != yaml.SequenceNode:
		return []*yaml.Node{n}, nil
	}
	for _, item := range n.Content {
		if item, err = d.visit(item); err != nil {
			return nil, err
		}
		if !isEmpty(item) {
			items = append(items, item)
		}
	}
	return items, nil
}

// fields returns the values of a mapping by their keys in lower case, with those that it takes from others by "<<".
func (d *decoder) fields(n *yaml.Node, known ...string) (map[string]*yaml.Node, error) {
	if n.Kind != yaml.MappingNode {
		return nil, faultAt(n, "expected keys with their values; %s", shape)
	}
	values := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := strings.ToLower(strings.TrimSpace(pair[0].Value))
		value, err := d.visit(pair[1])
		switch {
		case err != nil:
			return nil, err
		case key != "<<" && !slices.Contains(known, key):
			return nil, faultAt(pair[0], "unknown key %.60q; expected %s", pair[0].Value, expected(known))
		case values[key] != nil:
			return nil, faultAt(pair[0], `%q is given twice; start each relation with "- "`, key)
		}
		values[key] = value
	}
	bases, err := d.items(values["<<"])
	for _, base := range bases {
		inherited, err := d.fields(base, known...)
		if err != nil {
			return nil, err
		}
		for key, value := range inherited {
			if values[key] == nil {
				values[key] = value
			}
		}
	}
	return values, err
}

func expected(keys []string) string {
	if len(keys) == 1 {
		return `"relations", or a list whose items start with "- id:"`
	}
	return strings.Join(keys, ", ") + `, in a list whose items start with "- id:"`
}

func (d *decoder) schema(root *yaml.Node) error {
	if root.Kind == yaml.MappingNode {
		top, err := d.fields(root, "relations")
		if err != nil {
			return err
		}
		root = top["relations"]
	}
	relations, err := d.items(root)
	for _, n := range relations {
		if err := d.relation(n); err != nil {
			return err
		}
	}
	return err
}

func (d *decoder) relation(n *yaml.Node) error {
	var r Relation
	keys, at := []string{"id", "description", "subject", "object", "examples"}, place{relation: len(d.Relations) + 1}
	d.lines[at] = n.Line
	values, err := d.fields(n, keys...)
	if err != nil {
		return err
	}
	for i, field := range []*string{&r.ID, &r.Description, &r.Subject, &r.Object} {
		switch value := values[keys[i]]; {
		case isEmpty(value):
		case value.Kind != yaml.ScalarNode:
			return faultAt(value, "%q takes one piece of text, not a list or a mapping", keys[i])
		default:
			*field = strings.Join(strings.Fields(value.Value), " ")
		}
	}
	examples, err := d.items(values["examples"])
	for _, example := range examples {
		if example.Kind != yaml.ScalarNode {
			return faultAt(example, `an example is one piece of text; put it in double quotes: "[Norvane](subject) bought [Keltrix](object)."`)
		}
		at.example++
		d.lines[at], r.Examples = example.Line, append(r.Examples, strings.TrimSpace(example.Value))
	}
	d.Relations = append(d.Relations, r)
	return err
}
