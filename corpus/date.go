package corpus

import (
	"errors"
	"fmt"
	"net/mail"
	"strconv"
	"time"

	"github.com/factmill/factmill/internal/lang/date"
)

// readDate respells a document's date in ISO 8601, and returns the order of day and month that it proves.
// Beside the usual spellings it takes those of mail and feeds, and the counts since 1970 that pandas and many APIs write.
func readDate(text string, order date.Order) (string, date.Order, error) {
	if text == "" {
		return "", date.Unknown, nil
	}
	day, proved, err := date.ParseIn(text, order)
	if err == nil {
		return day.String(), proved, nil
	}
	moment, isMoment := parseMoment(text)
	if isMoment {
		return moment.Format(time.DateOnly), date.Unknown, nil
	}
	cause := date.ErrNotDate
	if errors.Is(err, date.ErrAmbiguous) {
		cause = date.ErrAmbiguous
	}
	return "", date.Unknown, fmt.Errorf("the date %.40q is left out, as is any like it (%w); write YYYY-MM-DD", text, cause)
}

func parseMoment(text string) (time.Time, bool) {
	count, err := strconv.ParseInt(text, 10, 64)
	var moment time.Time
	switch {
	case err != nil:
		moment, err = mail.ParseDate(text)
	case len(text) == len("2019"):
		moment, err = time.Parse("2006", text)
	case len(text) == len("20190521"):
		moment, err = time.Parse("20060102", text)
	case len(text) == 9, len(text) == 10:
		moment = time.Unix(count, 0).UTC()
	case len(text) == 12, len(text) == 13:
		moment = time.UnixMilli(count).UTC()
	}
	return moment, err == nil && !moment.IsZero()
}

// dateOf is readDate for a source whose dates are only a hint.
func dateOf(text string) string {
	day, _, _ := readDate(text, date.Unknown)
	return day
}
