// Sentences prints a file of marked texts, such as models/labels/sentences.txt, as gold JSON Lines.
// Further arguments are the documents whose passages the file labels.
package main

import (
	"context"
	"log"
	"os"

	"github.com/factmill/factmill/corpus"
	"github.com/factmill/factmill/internal/eval/marked"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: go run ./models/sentences FILE [DOCS...]")
	}
	source, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	gold, err := marked.GoldWith(string(source), readTexts(os.Args[2:]))
	if err == nil {
		_, err = os.Stdout.Write(gold)
	}
	if err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
}

func readTexts(paths []string) map[string]marked.Text {
	if len(paths) == 0 {
		return nil
	}
	texts := map[string]marked.Text{}
	for doc, err := range corpus.Read(context.Background(), paths, corpus.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		texts[doc.ID] = marked.Text{Text: doc.Text, Date: doc.Date}
	}
	return texts
}
