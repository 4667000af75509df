// Sentences prints a file of marked texts, such as models/sentences.txt, as gold JSON Lines.
package main

import (
	"log"
	"os"

	"github.com/factmill/factmill/internal/eval/marked"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./models/sentences FILE")
	}
	source, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	gold, err := marked.Gold(string(source))
	if err == nil {
		_, err = os.Stdout.Write(gold)
	}
	if err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
}
