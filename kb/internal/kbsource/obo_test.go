package kbsource

import (
	"strings"
	"testing"
)

func TestOBO(t *testing.T) {
	const file = `! pests
format-version: 1.4

[Term]
name: leaf\Wrust\! {source="x"} ! a comment
id: P:1
namespace: disease
alt_id: P:9
def: "Not a name." []
synonym: "\"brown\" rust! {a=b}" EXACT [PMID:1]
synonym: "rust" BROAD []
synonym: "LR" []
is_a: P:2 {is_inferred="true"} ! rust
relationship: harms P:3 ! wheat

[Term]
id: P:4
name: obsolete blight
is_a: P:2
is_obsolete: true
replaced_by: P:1

[Typedef]
id: harms
name: does harm to
is_a: affects
`
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		wantRecords(t, strings.ReplaceAll(file, "\n", newline), Options{},
			"mention|P:1|held", "label|P:1|leaf rust!", "fact|P:1|instance of|disease", "redirect|P:9|P:1", `alias|P:1|"brown" rust! {a=b}`, "alias|P:1|LR",
			"fact|P:1|subclass of|P:2", "fact|P:1|harms|P:3", "redirect|P:4|P:1", "declare|harms|1", "label|harms|does harm to",
			`in: the statement "P:4" was `+obsolete)
	}
	wantError(t, "[Term]\nid: a\n\n[Term]\nname: b", "in:4: the stanza has no id")
	wantError(t, "[Term]\nid: a\nname b", `in:3: expected "tag: value"`)
	wantError(t, "[Term]\nid: a\nsynonym: \"b EXACT []", "in:1: a synonym")
}
