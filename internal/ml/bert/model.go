// Package bert runs and tunes encoders of the BERT family.
//
// A Model holds floats, as Hugging Face stores them, and is what a Tuner changes. Its Quantized form
// has 8-bit weights, is what a model file stores, and is what reads text.
package bert

import "github.com/factmill/factmill/internal/ml/simd"

// Shape gives an encoder's sizes.
type Shape struct {
	Layers, Heads int
	Width, Inner  int     // Of a token's vector, and of a layer's feed-forward part.
	Epsilon       float32 // Of its layer norms.
}

// Linear is y = x·W + Bias.
type Linear struct {
	W    simd.Matrix
	Bias []float32
}

// Norm is a layer norm.
type Norm struct{ Gain, Bias []float32 }

// Layer is attention and then a feed-forward network with GELU. Each is added to its input, and the sum is normalised.
type Layer struct {
	QKV      Linear // Queries, keys and values, side by side.
	Mix      Linear
	MixNorm  Norm
	Up, Down Linear
	DownNorm Norm
}

// Model is an encoder in floats.
type Model struct {
	Shape
	Tokenizer *Tokenizer
	// A token's input is the normalised sum of a row of each: for its word piece, its place in its sequence, and its kind.
	Pieces, Places, Kinds simd.Matrix
	Norm                  Norm
	Stack                 []Layer
}

// Input is sequences of tokens, one after another with no padding. Tokens attend only within their sequence.
type Input struct {
	Pieces []int32
	Kinds  []int32
	Ends   []int // Where each sequence ends. None is longer than the model has places.
}
