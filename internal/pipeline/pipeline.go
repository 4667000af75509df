// Package pipeline holds the stages from a parsed document to facts, each in a package of its own:
// mention, link, pair, score and merge. A stage reads what the last one returned and changes nothing in it.
// What a stage returns lies in memory that its next call reuses, so a page costs almost no allocation.
package pipeline

// Profile says how a model reads text. Training chooses it, the model stores it, and every stage follows it.
type Profile struct {
	// Portable says that the model knows nothing of a KB's entities, so that any KB, or none, will do.
	// Its terms are a closed list, and it has further features of the words to make up for the KB's.
	Portable bool
	// CrossSentence also pairs names with the topic, and with places, in other sentences.
	CrossSentence bool `json:"Wide"`
	// Dates pairs names with dates.
	Dates bool
	// Amounts pairs names with money, counts and measures.
	Amounts bool `json:",omitempty"`
	// News pairs people with job titles, resolves "on Saturday", and knows which firm a text is speaking of.
	News bool `json:",omitempty"`
	// Phrases makes a mention of each common noun phrase, for a neural model that reads names.
	Phrases bool `json:",omitempty"`
	// Paths gives the classifier each dependency path as a sequence.
	Paths bool
	// Terms says that the model has learned the user's own entities and their classes, in place of the rules for names.
	// It is Portable too. If CrossSentence, it pairs terms across the whole document.
	Terms bool
}
