package marked

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/ml/classify"
)

// draws is how many texts a pattern gives.
const draws = 6

var (
	choice = regexp.MustCompile(`\{[^{}]*\}|<\w+>`)
	blank  = regexp.MustCompile(`\[[a-z]\]|\[[a-z]-\]`)
)

// draw returns the different texts that a pattern gives. They depend on nothing but the pattern and the lists.
func (f *file) draw(pattern string) (texts []string) {
	random := rand.New(rand.NewPCG(uint64(classify.Hash(pattern)), 0))
	for range draws {
		text := f.fill(pattern, random)
		if text != pattern {
			text = strings.Join(strings.Fields(text), " ") // An empty choice leaves two spaces.
		}
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (f *file) fill(text string, random *rand.Rand) string {
	const maxDepth = 6 // Ends a list that names itself.
	choose := func(text string) string {
		for range maxDepth {
			text = choice.ReplaceAllStringFunc(text, func(found string) string {
				inner := found[1 : len(found)-1]
				options := strings.Split(inner, "/")
				if found[0] == '<' {
					options = f.lists[inner]
				}
				if options == nil {
					return found
				}
				return options[random.IntN(len(options))]
			})
		}
		return text
	}
	names := map[string]string{}
	return blank.ReplaceAllStringFunc(choose(text), func(found string) string {
		letter := found[1:2]
		if names[letter] == "" {
			names[letter] = choose("<" + letter + ">")
		}
		name := names[letter]
		if found[2] == '-' {
			name = name[strings.LastIndexByte(name, ' ')+1:]
		}
		return "[" + letter + " " + name + "]"
	})
}
