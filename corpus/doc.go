// Package corpus turns files, folders and standard input into one stream of
// documents.
//
// [Read] takes JSON Lines, plain text, MediaWiki XML dumps, WikiExtractor's
// output, CirrusSearch dumps, HTML, Markdown, PDF, DOCX, e-mail, CSV, XLSX,
// PubTator, BioC and CoNLL-U, compressed or not.
// Each [Document] that comes out is prose in which a newline ends a sentence.
// JSON Lines and plain text keep their length in code points, so that the spans
// of a fact point into the user's own text. Markup is rewritten as prose.
//
// One goroutine cuts each file into blocks of whole records, which is cheap.
// Workers decode the blocks, and the results are put back in order. So the
// stream is the same at any thread count, and memory does not grow with the input.
package corpus
