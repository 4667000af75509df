package input

import "bytes"

// signatures are how the kinds of file start that users bring and that are not plain text.
var signatures = [...]struct{ magic, extension string }{
	{"%PDF-", ".pdf"}, {"%!PS", ".ps"}, {`{\rtf`, ".rtf"}, {"\xd0\xcf\x11\xe0", ".doc"}, {"WARC/1.", ".warc"},
	{"PAR1\x15", ".parquet"}, {"SQLite format 3\x00", ".sqlite"}, {"\x89PNG", ".png"}, {"\xff\xd8\xff", ".jpg"}, {"GIF89a", ".gif"},
	{"PK\x03\x04", ".zip"}, {"7z\xbc\xaf", ".7z"}, {"Rar!\x1a", ".rar"}, {"\xfd7zXZ", ".xz"},
}

// Sniff returns the usual extension for a file that starts with head, ".bin" for other binary data, or "" for text.
// Every old office file counts as ".doc", and every new one as ".zip".
func Sniff(head []byte) string {
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.magic)) {
			return s.extension
		}
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return ".bin"
	}
	return ""
}
