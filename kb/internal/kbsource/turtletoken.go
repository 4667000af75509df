package kbsource

import (
	"errors"
	"strings"
)

// turtleMarks are tokens by themselves.
const turtleMarks = ".;,[]()"

var errOpenLongLiteral = errors.New("a literal in three quote marks is not closed")

// cutToken returns the first token of Turtle as it is written, or "" at the end. After an error, rest starts at the fault.
func cutToken(text string) (token, rest string, err error) {
	text = skipSpaceAndComments(text)
	var end int
	switch {
	case text == "":
	case text[0] == '<':
		end = strings.IndexAny(text, ">\n") + 1
		if end == 0 || text[end-1] != '>' {
			return "", text, errors.New("an IRI is not closed")
		}
	case text[0] == '"' || text[0] == '\'':
		end, err = literalEnd(text)
	case strings.HasPrefix(text, "^^"):
		end = 2
	case strings.IndexByte(turtleMarks, text[0]) >= 0 && (text[0] != '.' || len(text) == 1 || text[1]-'0' > 9):
		end = 1
	default:
		end = wordEnd(text)
	}
	return text[:end], text[end:], err
}

func skipSpaceAndComments(text string) string {
	for {
		text = strings.TrimLeft(text, " \t\r\n")
		if !strings.HasPrefix(text, "#") {
			return text
		}
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			return ""
		}
		text = text[end:]
	}
}

// quoteOf returns the one or three marks that a literal opens with.
func quoteOf(text string) string {
	if len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

func literalEnd(text string) (int, error) {
	quote := quoteOf(text)
	for at := len(quote); at < len(text) && (len(quote) == 3 || text[at] != '\n'); at++ {
		if text[at] == '\\' {
			at++
		} else if strings.HasPrefix(text[at:], quote) {
			return at + len(quote), nil
		}
	}
	if len(quote) == 3 {
		return 0, errOpenLongLiteral
	}
	return 0, errors.New("a literal is not closed")
}

// wordEnd measures a prefixed name, a number, a keyword or a language tag. It may hold a full stop, but not last.
func wordEnd(text string) int {
	end := 1
	for at := 1; at < len(text) && strings.IndexByte(" \t\r\n;,[]()<\"'#^", text[at]) < 0; at++ {
		switch text[at] {
		case '.':
			continue
		case '\\':
			at++
		}
		end = min(at+1, len(text))
	}
	return end
}

// wholeStatements returns the length of the whole statements that text starts with.
func wholeStatements(text string) int {
	text = text[:strings.LastIndexAny(text, "\r\n")+1]
	whole := 0
	for rest := text; ; {
		token, after, err := cutToken(rest)
		switch {
		case err != nil && !errors.Is(err, errOpenLongLiteral):
			return len(text) // for the decoder to report
		case token == "":
			return whole
		case token == ".":
			whole = len(text) - len(after)
		}
		rest = after
	}
}
