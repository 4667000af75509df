package bert

// Tokenizer cuts words into the pieces of an encoder's vocabulary. It is safe to share.
type Tokenizer struct {
	Open, Close, Unknown int32 // The pieces that start and end a sequence, and the one for what it cannot spell.
}
