// Qualifiers learns the qualifier head from gold files, and prints it. train.sh runs it.
package main

import (
	"log"
	"os"

	"github.com/factmill/factmill/internal/eval/gold"
	"github.com/factmill/factmill/internal/pipeline/qualify"
	"github.com/factmill/factmill/internal/stream/parallel"
	"github.com/factmill/factmill/nlp"
)

func main() {
	log.SetFlags(0)
	var sets [][]gold.Document
	for _, path := range os.Args[1:] {
		set, err := parallel.Collect(gold.Read(path))
		if err != nil {
			log.Fatal(err)
		}
		sets = append(sets, set)
	}
	data, err := qualify.Train(sets, nlp.English().NewParser().Parse).Encode()
	if err == nil {
		_, err = os.Stdout.Write(data)
	}
	if err != nil {
		log.Fatal(err)
	}
}
