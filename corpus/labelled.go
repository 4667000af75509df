package corpus

import (
	"github.com/valyala/fastjson"

	"github.com/factmill/factmill/schema"
)

// Files of labels are read as documents too, so that `eval --gold` can score the facts that `extract` finds in them.

// splitExamples reads a schema's examples, without their marks.
func splitExamples(s *stream) error {
	relations, err := schema.ReadFrom(s.file.String(), s.Reader)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, example := range relations.Examples() {
		if seen[example.Text] {
			continue
		}
		seen[example.Text] = true
		doc := Document{Text: example.Text}
		if err := doc.Prepare(); err != nil {
			return err
		}
		if err := s.send(func(d *decoder) { d.add(doc, nil) }); err != nil {
			return err
		}
	}
	return nil
}

// taskText returns the text of a Label Studio task, or nil. The export does not say which field of "data" was labelled:
// it is "text" in the templates, and otherwise taken to be the longest.
func taskText(task *fastjson.Object) (longest *fastjson.Value) {
	data := task.Get("data").GetObject()
	if data == nil || task.Get("annotations") == nil && task.Get("completions") == nil {
		return nil
	}
	if text := field(data, "text"); text != nil {
		return text
	}
	data.Visit(func(_ []byte, value *fastjson.Value) {
		if len(value.GetStringBytes()) > len(longest.GetStringBytes()) {
			longest = value
		}
	})
	return longest
}
