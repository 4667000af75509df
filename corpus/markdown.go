package corpus

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	goldmarkext "github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html/atom"
)

// splitMarkdown reads Markdown by way of HTML, so that both give the same prose.
func splitMarkdown(s *stream) error {
	return s.whole(func(d *decoder, data []byte) error {
		if err := checkUTF8(data); err != nil {
			return err
		}
		title, body := cutFrontMatter(withUnixLineEnds(string(data)))
		body, err := boundMarkdown(body)
		if err != nil {
			return err
		}
		var page bytes.Buffer
		markdown := goldmark.New(
			goldmark.WithExtensions(goldmarkext.Table, goldmarkext.Strikethrough, goldmarkext.TaskList, goldmarkext.Footnote),
			goldmark.WithRendererOptions(html.WithUnsafe()), // keeps the words in embedded HTML, which is only ever read
		)
		if err := markdown.Convert([]byte(body), &page); err != nil {
			return err
		}
		return d.addHTML(strings.NewReader(escapeUnclosed(page.String())), title)
	})
}

// escapeUnclosed keeps a tag that is only mentioned, as in "use <script> tags", from hiding the rest of the text.
func escapeUnclosed(page string) string {
	for _, element := range append([]atom.Atom{atom.Title, atom.Main, atom.Math, atom.Plaintext, atom.Xmp}, hiddenElements...) {
		if name := element.String(); strings.Contains(page, "<"+name+">") && !strings.Contains(page, "</"+name+">") {
			page = strings.ReplaceAll(page, "<"+name+">", "&lt;"+name+"&gt;")
		}
	}
	return page
}

// The Markdown parser's time grows with the square of each of these.
const (
	maxMarkdownDepth = 100    // of quotes and lists
	maxMarkdownLinks = 2000   // in a paragraph, counted by their opening brackets
	maxMarkdownMarks = 20_000 // of emphasis, in a paragraph
	maxMarkdownNotes = 10_000 // footnotes

	definitionRun = 100 // Link definitions are parted by a blank line after so many.
)

// boundMarkdown returns Markdown that means the same and is parsed in bounded time, or refuses it.
func boundMarkdown(body string) (string, error) {
	const advice = "to read it as plain text, rename it to end in .txt"
	if strings.Count(body, "[^") > 2*maxMarkdownNotes {
		return "", fmt.Errorf("there are over %d footnotes; split the file or, %s", maxMarkdownNotes, advice)
	}
	var bounded strings.Builder
	links, marks, definitions, inCode := 0, 0, 0, false
	for line := range strings.Lines(body) {
		isFence := strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
		if isFence || inCode {
			inCode = inCode != isFence
			bounded.WriteString(line)
			continue
		}
		rest := strings.TrimLeft(line, ">-*+ \t0123456789.)")
		markers := line[:len(line)-len(rest)]
		if strings.TrimSpace(rest) != "" && strings.Count(markers, ">")+len(strings.Fields(markers)) > maxMarkdownDepth {
			return "", fmt.Errorf("quotes or lists are nested more than %d deep; %s", maxMarkdownDepth, advice)
		}
		isDefinition := strings.HasPrefix(rest, "[") && strings.Contains(rest, "]:") && strings.Trim(markers, " \t>") == ""
		if isDefinition {
			definitions++
			if definitions%definitionRun == 0 {
				bounded.WriteString(markers + "\n")
			}
		}
		bounded.WriteString(line)
		if strings.TrimSpace(line) == "" || strings.ContainsAny(markers, "-*+.)") || strings.Contains(line, "|") || isDefinition {
			links, marks = 0, 0 // a new paragraph, list item, row or definition
		}
		links, marks = links+strings.Count(line, "["), marks+strings.Count(line, "*")+strings.Count(line, "_")+strings.Count(line, "~")
		if links > maxMarkdownLinks || marks > maxMarkdownMarks {
			return "", fmt.Errorf("one paragraph has over %d links or %d marks of emphasis; break it up with blank lines or, %s", maxMarkdownLinks, maxMarkdownMarks, advice)
		}
	}
	return bounded.String(), nil
}

// cutFrontMatter takes off the YAML or TOML settings that site generators put first, and returns their title.
func cutFrontMatter(data string) (title, body string) {
	first, rest, _ := strings.Cut(data, "\n")
	fence := strings.TrimSpace(first)
	if fence != "---" && fence != "+++" {
		return "", data
	}
	opened := false
	for line := range strings.Lines(rest) {
		rest = rest[len(line):]
		key, value := line, ""
		if at := strings.IndexAny(line, ":="); at > 0 {
			key, value = line[:at], strings.TrimSpace(line[at+1:])
		}
		switch trimmed := strings.TrimRight(line, " \t\n"); {
		case opened && (trimmed == fence || trimmed == "..."):
			return title, rest
		case trimmed == "" || trimmed[0] == '#':
		case !opened && (key == line || len(strings.Fields(key)) > 2):
			return "", data // a rule, and then prose
		case strings.EqualFold(strings.TrimRight(key, " "), "title") && strings.Trim(value, ">|-+") != "":
			title, opened = strings.Trim(value, `"'`), true
		default:
			opened = true
		}
	}
	return "", data
}
