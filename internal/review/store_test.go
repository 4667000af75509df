package review

import (
	"database/sql"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/factmill/factmill/fact"
	"github.com/factmill/factmill/internal/stream/parallel"
)

func TestDecisionsCarryTheirFactsVerbatim(t *testing.T) {
	facts := someFacts(4, 1)
	facts[0].Subject, facts[0].SubjectLabel = "A'); DROP TABLE decisions; --\x00é", `"; --`
	path := filepath.Join(t.TempDir(), "my reviews #1 100%.db")
	q := load(t, path, facts)
	must(q.Decide(Verdict{IDOf(&facts[0]), Rejected}, Verdict{IDOf(&facts[1]), Accepted}, Verdict{IDOf(&facts[2]), Skipped}))
	must(q.Decide(Verdict{IDOf(&facts[0]), Accepted}, Verdict{IDOf(&facts[1]), Rejected}))
	must(q.AcceptAll(Filter{}, 1))

	store := must(Open(path))
	defer store.Close() //nolint:errcheck // Only read from.
	want := []Decision{{facts[0], true, false}, {facts[1], false, false}, {facts[3], true, true}}
	if got := must(parallel.Collect(store.Decisions(t.Context()))); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if state := must(store.States(t.Context()))[IDOf(&facts[0])]; state != Accepted {
		t.Errorf("got %q", state)
	}
}

func TestNoFileIsMadeUntilItIsNeeded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "reviews.db")
	load(t, path, someFacts(1, 1)).Summary(Filter{})
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "no reviews") {
		t.Errorf("got %v", err)
	}
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	for setup, want := range map[string]string{
		"":                         "not a database",
		"CREATE TABLE orders (id)": "another program's database",
		"PRAGMA application_id = 0x466d5276; PRAGMA user_version = 2": "upgrade factmill",
	} {
		path := filepath.Join(t.TempDir(), "other")
		if setup == "" {
			must(0, os.WriteFile(path, []byte(`{"subject": "Q1"}`), 0o600))
		} else {
			db := must(sql.Open("sqlite", path))
			must(db.Exec(setup))
			must(0, db.Close())
		}
		before := must(os.ReadFile(path))
		if _, err := New(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after := must(os.ReadFile(path)); string(after) != string(before) {
			t.Errorf("%q: the file was changed", setup)
		}
	}
}

func TestVersion1IsStillRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "reviews.db")
	must(0, os.WriteFile(path, must(os.ReadFile("testdata/v1.db")), 0o600))
	born := fact.Fact{Subject: "Q7259", Property: "P19", Object: "Q84"}
	q := load(t, path, []fact.Fact{born})
	if item := must(q.Get(IDOf(&born))); item.State != Accepted || item.ID.String() != "48f18f7b80b2d01f235f8be608b16fcb" {
		t.Errorf("got %+v, id %s", item, item.ID)
	}
}
