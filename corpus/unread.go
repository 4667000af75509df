package corpus

import (
	"fmt"
	"strings"
)

// An unreadKind is a kind of file that users bring and that is not read.
type unreadKind struct {
	name       string
	extensions string // between spaces
	advice     string
}

var unreadKinds = []unreadKind{
	{"a PostScript file", ".ps .eps", "convert it to text first: ps2ascii FILE FILE.txt"},
	{"an OpenDocument file", ".odt", "save it as DOCX first: soffice --headless --convert-to docx FILE"},
	{"an RTF file", ".rtf", "convert it to text first: pandoc FILE -t plain -o FILE.txt"},
	{"an e-book", ".epub .mobi .azw3 .fb2", "convert it to text first: ebook-convert FILE FILE.txt"},
	{"an office document of an old kind, or with a password,", ".doc .dot .wpd .pages", "save it as DOCX or XLSX: soffice --headless --convert-to docx FILE"},
	{"a presentation", ".ppt .pptx .odp .key", "export it as PDF first"},
	{"a LaTeX, reStructuredText or notebook file", ".tex .rst .ipynb", "convert it to text first: pandoc FILE -t plain -o FILE.txt"},
	{"an Outlook or web archive", ".msg .pst .mht .mhtml .warc .webarchive", "save each message as EML, or each page as HTML"},
	{"a spreadsheet of this kind", ".xls .ods .numbers", `save it as XLSX or CSV, with a "text" column`},
	{"a Parquet or Arrow table", ".parquet .arrow", `convert it first: duckdb -c "COPY (FROM 'FILE') TO 'FILE.jsonl'"`},
	{"a KB file", ".kb .nt .nq .ttl .rdf .obo", "a KB is given with --kb"},
	{"a picture", ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .svg .ico .heic", "if it shows text, convert it first: tesseract FILE FILE"},
	{"a sound or video file", ".mp3 .wav .flac .ogg .m4a .mp4 .mov .mkv .webm", "give a transcript as text"},
	{"a script or style sheet", ".js .css", "if it does hold prose, rename it to end in .txt"},
	{"an archive", ".tar .tgz .7z .rar", "unpack it first, and give the folder"},
	{"a zip archive or office document", ".zip", "unpack it, or convert it to text with pandoc"},
	{"a database", ".sqlite", `export its texts first: sqlite3 -json FILE "SELECT text FROM …" > FILE.json`},
	{"an xz or LZ4 file", ".xz .lzma .lz4", "decompress it first; gzip, bzip2 and zstd are read as they are"},
}

// refuseKind says what to do with a file whose extension, its own or the one that its first bytes suggest, shows that it is not read.
func refuseKind(extension string) error {
	for _, kind := range unreadKinds {
		for known := range strings.FieldsSeq(kind.extensions) {
			if known == extension {
				return fmt.Errorf("%s is not read as documents; %s", kind.name, kind.advice)
			}
		}
	}
	return nil
}
