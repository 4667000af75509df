// Package date holds calendar dates that may be known only to the month or the year, and reads the
// ways people spell them.
//
// A date stays as its source wrote it: there is no time zone and no conversion between calendars,
// because it is compared with dates in text, which say neither. 44 BCE is the year -44.
package date

import "strconv"

// Date is a day, a month or a year. Day, or both Month and Day, are 0 when unknown.
type Date struct {
	Year       int32
	Month, Day uint8
}

// String returns ISO 8601 cut to the date's precision: 1967-01-17, 1967-01, 1967, -0044.
func (d Date) String() string {
	var buf [20]byte
	return string(d.Append(buf[:0]))
}

// Append appends what String returns.
func (d Date) Append(buf []byte) []byte {
	year := int64(d.Year)
	if year < 0 {
		buf, year = append(buf, '-'), -year
	}
	for width := int64(1000); width > year && width > 1; width /= 10 {
		buf = append(buf, '0')
	}
	buf = strconv.AppendInt(buf, year, 10)
	for _, part := range [...]uint8{d.Month, d.Day} {
		if part == 0 {
			break
		}
		buf = append(buf, '-', '0'+part/10, '0'+part%10)
	}
	return buf
}

// Covers reports whether d is other, or the month or year that other falls in.
func (d Date) Covers(other Date) bool {
	return d.Year == other.Year &&
		(d.Month == 0 || d.Month == other.Month && (d.Day == 0 || d.Day == other.Day))
}

// Valid reports whether the month and day exist. Every fourth year may have a 29 February, as in
// the Julian calendar, and so may every year before the common era, whose numbering varies.
func (d Date) Valid() bool {
	switch d.Month {
	case 0:
		return d.Day == 0
	case 2:
		return d.Day <= 28 || d.Day == 29 && (d.Year%4 == 0 || d.Year < 0)
	case 4, 6, 9, 11:
		return d.Day <= 30
	}
	return d.Month <= 12 && d.Day <= 31
}
