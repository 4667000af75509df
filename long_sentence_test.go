package factmill

import (
	"fmt"
	"strings"
	"testing"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/pipeline/pair"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/internal/testenv"
)

// The built-in parser cuts a long sentence, but another's CoNLL-U may hold one.
func TestASentenceTooLongToReadIsReported(t *testing.T) {
	const start = "1\tAnn\tAnn\tPROPN\t_\t_\t3\tnsubj:pass\t_\tNER=B-PER\n2\twas\tbe\tAUX\t_\t_\t3\taux:pass\t_\t_\n3\tborn\tbear\tVERB\t_\t_\t0\troot\t_\t_\n" +
		"4\tin\tin\tADP\t_\t_\t5\tcase\t_\t_\n5\tBoston\tBoston\tPROPN\t_\t_\t3\tobl\t_\tNER=B-LOC\n"
	for words, read := range map[int]bool{pair.MaxSentenceWords: true, pair.MaxSentenceWords + 1: false} {
		file, warned := start, ""
		for i := 6; i <= words; i++ {
			file += fmt.Sprintf("%d\tthen\tthen\tADV\t_\t_\t3\tadvmod\t_\t_\n", i)
		}
		docs := must(parallel.Collect(corpus.Read(t.Context(), []string{testenv.File(t, "long.conllu", file+"\n")}, corpus.Options{})))
		facts := birthplaces(t, Config{Warn: func(err error) { warned += err.Error() }}, docs...)
		if (len(facts) > 0) != read || strings.Contains(warned, "sentence 1 gives no facts") == read {
			t.Errorf("%d words give %d facts and the warning %q", words, len(facts), warned)
		}
	}
}
