package review

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"hash/crc32"

	"modernc.org/sqlite"
)

// SQLite checks the structure of a file and not its content. So the table seal holds the sum of
// every row's checksum: a changed or missing row shows, and a write costs only its own rows.
// A new sum also tells a queue that another server has written.
const (
	sumOfActions   = `SELECT coalesce(sum(checksum(id, at, request)), 0) FROM actions`
	sumOfDecisions = `SELECT coalesce(sum(checksum(action, key, state, CAST(fact AS BLOB))), 0) FROM decisions`
	sumOfAdded     = `SELECT coalesce(sum(checksum(id, key, CAST(fact AS BLOB))), 0) FROM added`
	sumOfAll       = `(` + sumOfActions + `) + (` + sumOfDecisions + `) + (` + sumOfAdded + `)`
)

func init() {
	sqlite.MustRegisterDeterministicScalarFunction("checksum", -1, func(_ *sqlite.FunctionContext, columns []driver.Value) (driver.Value, error) {
		sum := crc32.NewIEEE()
		for _, column := range columns {
			switch column.(type) {
			case string, []byte:
				_, _ = fmt.Fprintf(sum, "%s\n", column) // A hash takes every write.
			case int64:
				_, _ = fmt.Fprintln(sum, column)
			}
		}
		return int64(sum.Sum32()), nil
	})
}

func verify(tx *sql.Tx, format int) error {
	var structure string
	if err := tx.QueryRow(`PRAGMA main.integrity_check(1)`).Scan(&structure); err != nil {
		return fmt.Errorf("it is damaged (%w); restore a copy", err)
	}
	if structure != "ok" {
		return fmt.Errorf("it is damaged (%q); restore a copy", structure)
	}
	if format == 1 { // It had no seal.
		return nil
	}
	var broken sql.NullBool
	if err := tx.QueryRow(`SELECT sum != ` + sumOfAll + ` FROM seal`).Scan(&broken); err != nil || !broken.Bool {
		return err
	}
	return errors.New("it is damaged, or another program has changed it; restore a copy, or take it as it is with sqlite3 FILE 'UPDATE seal SET sum = NULL'")
}

// sealIfOpen seals a file that is new, or whose owner has vouched for it.
func sealIfOpen(tx *sql.Tx) error {
	seal, err := readSeal(tx)
	if err == nil && !seal.Valid {
		_, err = tx.Exec(`UPDATE seal SET sum = ` + sumOfAll)
	}
	return err
}

func readSeal(tx *sql.Tx) (seal sql.NullInt64, err error) {
	err = tx.QueryRow(`SELECT sum FROM seal`).Scan(&seal)
	return seal, err
}
