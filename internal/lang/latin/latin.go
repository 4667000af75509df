// Package latin spells the Latin letters that Unicode does not split into a plain letter and an accent.
package latin

// The KB's name keys depend on these, so a change is a change of its file format.
var plain = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h"}

// Plain returns how such a lower-case letter is typed in ASCII, or "" for any other.
func Plain(r rune) string { return plain[r] }
