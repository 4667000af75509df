//go:build unix

// Command encode is our side of bench/encoder.py. It loads the encoder in the folder that its argument names, and
// for each request on stdin encodes the start of a text again and again. It replies with the CPU seconds of one time, the pieces and their vectors.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/factmill/factmill/internal/ml/bert"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: encode DIR")
		os.Exit(2)
	}
	if err := serve(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(dir string) error {
	m, err := bert.Load(dir)
	if err != nil {
		return err
	}
	reader, tokenizer := m.Quantize().NewReader(), m.Tokenizer
	runtime.GC()
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var request struct {
			Text           string
			Tokens, Repeat int
		}
		if err := requests.Decode(&request); err != nil {
			return err
		}
		pieces := tokenizer.Append([]int32{tokenizer.Open}, request.Text)
		if len(pieces)+1 < request.Tokens {
			return fmt.Errorf("the text has only %d tokens", len(pieces)+1)
		}
		pieces = append(pieces[:request.Tokens-1], tokenizer.Close)
		in := bert.Input{Pieces: pieces, Kinds: make([]int32, len(pieces)), Ends: []int{len(pieces)}}
		vectors, start := reader.Encode(in), cpuTime()
		for range request.Repeat {
			reader.Encode(in)
		}
		reply := map[string]any{"seconds": (cpuTime() - start).Seconds() / float64(request.Repeat), "pieces": pieces, "vectors": vectors.Data}
		if err := json.NewEncoder(os.Stdout).Encode(reply); err != nil {
			return err
		}
	}
	return nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
