package corpus

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
)

// A Word or Excel file is a zip archive, which may unpack to this much, and to this many times its own size.
const (
	maxUnpackedBytes = 1 << 30
	maxPackingRatio  = 200
)

// splitOffice reads a Word or an Excel file, whatever it is called.
func splitOffice(s *stream) error {
	data, err := s.readPacked()
	if err != nil && !errors.Is(err, errFileTooLarge) {
		return err
	}
	var archive *zip.Reader
	if err == nil {
		archive, err = openOffice(data)
	}
	switch {
	case err != nil:
		return s.refuse(err)
	case partOf(archive, "xl/workbook.xml") != nil:
		return splitWorkbook(s, data)
	}
	return s.sendFile(func(d *decoder) error { return d.addWord(Document{ID: d.fileID()}, archive) })
}

// openOffice can trust the sizes that an archive declares, since archive/zip reads no further.
func openOffice(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("the Word or Excel file is damaged or cut short; download or save it again")
	}
	const small = 16 << 20 // Any ratio is harmless below this.
	room := uint64(min(maxUnpackedBytes, max(small, maxPackingRatio*int64(len(data)))))
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return nil, fmt.Errorf("the file unpacks to over the limit of %d GiB, or %d times its size", maxUnpackedBytes>>30, maxPackingRatio)
		}
		room -= part.UncompressedSize64
	}
	return archive, nil
}

// partOf returns the first part whose name matches the pattern, or nil.
func partOf(archive *zip.Reader, pattern string) *zip.File {
	at := slices.IndexFunc(archive.File, func(part *zip.File) bool {
		matches, _ := path.Match(pattern, part.Name) // The patterns are ours.
		return matches
	})
	if at < 0 {
		return nil
	}
	return archive.File[at]
}
