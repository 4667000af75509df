package input

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"
)

// maxRecord is the longest line that Records reads.
const maxRecord = 64 << 20

// Records streams a file of JSON Lines, or of JSON in another layout. check may refuse a record.
// Every error names the file, and the line or the record.
func Records[T any](path string, check func(*T) error) iter.Seq2[T, error] {
	const headBytes = 4096
	return Opened(path, headBytes, func(in *bufio.Reader, head []byte, yield func(T, error) bool) {
		RecordsIn(path, in, head, check)(yield)
	})
}

// Opened streams what read makes of a file's text, whose first bytes it is shown so that it can choose a format.
func Opened[T any](path string, headBytes int, read func(in *bufio.Reader, head []byte, yield func(T, error) bool)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		r, err := Open(path)
		if err != nil {
			yield(none, err)
			return
		}
		defer r.Close() //nolint:errcheck // Only read from.
		in := bufio.NewReaderSize(Text(r), headBytes)
		head, err := in.Peek(headBytes)
		if err != nil && err != io.EOF {
			yield(none, fmt.Errorf("%s: %w", path, err))
			return
		}
		read(in, head, yield)
	}
}

// RecordsIn is Records for a file that has been [Opened].
func RecordsIn[T any](path string, in io.Reader, head []byte, check func(*T) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		values, place, number := lines(in), "%s:%d: %w", 0
		head = bytes.TrimSpace(head)
		if !IsJSONLines(head) {
			values, place = JSONValues(in, head[0] == '[', maxRecord), "%s: record %d: %w"
		}
		for value, err := range values {
			number++
			if err == nil && len(value) == 0 {
				continue
			}
			var record T
			if err == nil {
				err = decodeRecord(value, &record, check)
			}
			if err != nil {
				yield(none, fmt.Errorf(place, path, number, err))
			}
			if err != nil || !yield(record, nil) {
				return
			}
		}
	}
}

func lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(make([]byte, 1<<16), maxRecord)
		for scanner.Scan() && scanner.Err() == nil { // After an error, the last line is cut short.
			if !yield(TrimLine(scanner.Bytes()), nil) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(nil, fmt.Errorf("the line is over the limit of %d MiB", maxRecord>>20))
		} else if err != nil {
			yield(nil, err)
		}
	}
}

func decodeRecord[T any](text []byte, record *T, check func(*T) error) error {
	if !utf8.Valid(text) {
		return ErrNotUTF8
	}
	if err := json.Unmarshal(text, record); err != nil {
		if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
			return fmt.Errorf("expected one JSON object a line: %w", err)
		}
		return err
	}
	return check(record)
}

// IsJSONLines is false for JSON that starts as an array or an indented object, or has old Mac line ends.
func IsJSONLines(start []byte) bool {
	first, rest, _ := bytes.Cut(start, []byte("\n"))
	first = bytes.TrimSpace(first)
	if !bytes.HasPrefix(first, []byte("{")) {
		return !bytes.HasPrefix(first, []byte("["))
	}
	return len(first) > 1 && !bytes.ContainsRune(first, '\r') && (len(rest) == 0 || !bytes.HasSuffix(first, []byte(",")))
}

// TrimLine removes the space around a line, and the byte order mark that it has if files were joined with cat.
func TrimLine(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

// JSONValues cuts JSON of any layout into values of up to limit bytes: the elements of one array, or else
// values one after another. It is several times slower than cutting at line ends.
func JSONValues(r io.Reader, inArray bool, limit int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		limited := &io.LimitedReader{R: r, N: limit}
		d := json.NewDecoder(limited)
		var err error
		if inArray {
			_, err = d.Token()
		}
		for err == nil && d.More() {
			var value json.RawMessage
			if err = d.Decode(&value); err == nil {
				limited.N = limit
				if !yield(value, nil) {
					return
				}
			}
		}
		if err == nil {
			err = expectEnd(d, inArray)
		}
		switch {
		case limited.N == 0:
			yield(nil, fmt.Errorf("one JSON value is over the limit of %d MiB; split it into smaller ones", limit>>20))
		case err == io.EOF, err == io.ErrUnexpectedEOF:
			yield(nil, errors.New("the JSON stops in the middle, so the file is cut short"))
		case err != nil:
			offset := d.InputOffset()
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				offset = max(offset, syntax.Offset)
			}
			yield(nil, fmt.Errorf("JSON after byte %d: %w", offset, err))
		}
	}
}

func expectEnd(d *json.Decoder, inArray bool) error {
	if inArray {
		if _, err := d.Token(); err != nil {
			return err
		}
	}
	switch _, err := d.Token(); err {
	case nil:
		return errors.New("more follows the array; give each array its own file")
	case io.EOF:
		return nil
	default:
		return err
	}
}
