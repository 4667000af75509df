package review

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The file is marked as ours by SQLite's application_id and user_version.
const (
	applicationID = 0x466d5276 // "FmRv"
	version       = 2
)

// Decisions are only ever added or undone, never changed: a fact's state is that of its latest
// action, so undoing any action uncovers what was there before. An undone action keeps its row, so
// that a late copy of its request does nothing. The view is for people; seal.go explains the seal.
//
// The file has a rollback journal and not a write-ahead log, so between writes it is whole by itself.
const schema = `
CREATE TABLE actions (
	id      INTEGER PRIMARY KEY,
	at      TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
	request TEXT UNIQUE
) STRICT;
CREATE TABLE decisions (
	action INTEGER NOT NULL,
	key    TEXT NOT NULL,
	state  TEXT NOT NULL CHECK (state IN ('pending', 'accepted', 'rejected', 'skipped', 'bulk-accepted')),
	fact   TEXT NOT NULL
) STRICT;
CREATE INDEX decisions_by_key ON decisions (key, action, state);
CREATE INDEX decisions_by_action ON decisions (action, state);
CREATE VIEW reviews AS
	SELECT key, state, fact, action FROM decisions d
	WHERE state != 'pending' AND action = (SELECT max(action) FROM decisions WHERE key = d.key);
CREATE TABLE added (id INTEGER PRIMARY KEY, key TEXT NOT NULL, fact TEXT NOT NULL) STRICT;
CREATE TABLE seal (sum INTEGER) STRICT;
INSERT INTO seal VALUES (NULL);
`

// migrations bring a file of each earlier format to the present one. Format 0 is an empty file.
var migrations = [version]string{schema, `
DROP VIEW reviews; DROP INDEX decisions_by_key; DROP INDEX decisions_by_action;
ALTER TABLE actions RENAME TO actions1; ALTER TABLE decisions RENAME TO decisions1; ALTER TABLE added RENAME TO added1;
` + schema + `
INSERT INTO actions (id, at) SELECT id, at FROM actions1;
INSERT OR IGNORE INTO actions (id) SELECT seq FROM sqlite_sequence WHERE name = 'actions1'; -- Ids are never reused.
INSERT INTO decisions SELECT * FROM decisions1;
INSERT INTO added SELECT rowid, key, fact FROM added1;
DROP TABLE decisions1; DROP TABLE actions1; DROP TABLE added1;
`}

// Store is a file of decisions. It is safe to share.
type Store struct {
	path string
	mu   sync.Mutex
	db   *sql.DB // nil until the file exists
}

// Open checks a file of decisions and takes a snapshot of it, so that a slow reader holds up no reviewer.
// It needs no right to write.
func Open(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if _, statErr := os.Stat(path); err != nil || statErr != nil {
		return nil, fmt.Errorf("no reviews: %w; `factmill serve --reviews` makes this file", cmp.Or(err, statErr))
	}
	db, err := connect(absolute, "mode=rw", snapshot)
	if err != nil && !exists(path+"-wal") && !exists(path+"-journal") {
		db, err = connect(absolute, "immutable=1", snapshot) // Format 1 wants to make its log even to be read.
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the reviews in %s: %w", path, err)
	}
	return &Store{path: absolute, db: db}, nil
}

// New opens a file of decisions for a Queue. If there is none, it is made by Create or by the first decision.
func New(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path}
	if !exists(path) {
		return s, nil
	}
	return s, s.Create()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Path returns the file's absolute path.
func (s *Store) Path() string { return s.path }

// Create makes the file now, if it does not exist.
func (s *Store) Create() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		return nil
	}
	// The extra sync puts a decision on disk before it is acknowledged.
	if s.db, err = connect(s.path, "_pragma=synchronous(extra)&_txlock=immediate", migrate); err != nil {
		return fmt.Errorf("cannot keep reviews in %s: %w", s.path, err)
	}
	_, err = s.db.Exec("PRAGMA journal_mode = delete")
	return s.named(err)
}

// connect checks a file, and calls prepare with its format, in one transaction.
func connect(path, options string, prepare func(tx *sql.Tx, format int) error) (*sql.DB, error) {
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(60000)&" + options}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // A snapshot belongs to its connection.
	err = transact(db, nil, func(tx *sql.Tx) error {
		format, err := check(tx)
		if err != nil {
			return err
		}
		return prepare(tx, format)
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// check returns the format of a sound file.
func check(tx *sql.Tx) (format int, err error) {
	var id, tables int
	err = tx.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &format, &tables)
	switch {
	case err != nil || id == 0 && tables == 0:
		return 0, err
	case id != applicationID:
		return 0, errors.New("it is another program's database; name another file with --reviews")
	case format < 1 || format > version:
		return 0, fmt.Errorf("it has format %d, and this factmill reads up to format %d; upgrade factmill", format, version)
	}
	return format, verify(tx, format)
}

// snapshot hides the file's decisions behind a temporary table of the same name.
func snapshot(tx *sql.Tx, format int) error {
	if format == 0 {
		return errors.New("it is empty; copy it again")
	}
	_, err := tx.Exec(`CREATE TEMP TABLE decisions AS SELECT max(action) AS action, key, state, fact FROM main.decisions GROUP BY key;
		CREATE INDEX temp.standing ON decisions (key, action, state)`)
	return err
}

func migrate(tx *sql.Tx, format int) error {
	if format < version {
		marks := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version)
		if _, err := tx.Exec(migrations[format] + marks); err != nil {
			return err
		}
	}
	return sealIfOpen(tx)
}

// transact runs do, and returns once its writes are on disk. It takes no context: a write that was
// cancelled during its commit would leave the caller unsure whether it happened.
func transact(db *sql.DB, options *sql.TxOptions, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(context.Background(), options)
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback() // The first error is the one to report.
		return err
	}
	return tx.Commit()
}

func (s *Store) opened() *sql.DB {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.db
}

func (s *Store) named(err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return nil
}

// Close closes the file.
func (s *Store) Close() error {
	if db := s.opened(); db != nil {
		return db.Close()
	}
	return nil
}
