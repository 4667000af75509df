package review

import (
	"database/sql"
	"fmt"
	"math"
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
	must(q.Decide("", Verdict{ID: IDOf(&facts[0]), State: Rejected}, Verdict{ID: IDOf(&facts[1]), State: Accepted}, Verdict{ID: IDOf(&facts[2]), State: Skipped}))
	must(q.Decide("", Verdict{ID: IDOf(&facts[0]), State: Accepted}, Verdict{ID: IDOf(&facts[1]), State: Rejected}))
	must(q.AcceptAll("", Filter{}, 1))

	store := must(Open(path))
	defer store.Close() //nolint:errcheck // Only read from.
	want := []Decision{{facts[0], true}, {facts[1], false}}
	if got := must(parallel.Collect(store.ForTraining(t.Context()))); !reflect.DeepEqual(got, want) {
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
		"PRAGMA application_id = 0x466d5276; PRAGMA user_version = 3": "upgrade factmill",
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

func copyOf(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "reviews.db")
	must(0, os.WriteFile(path, data, 0o600))
	return path
}

// contents returns all that an export reads from a file.
func contents(t *testing.T, path string) (string, error) {
	store, err := Open(path)
	if err != nil {
		return "", err
	}
	defer store.Close() //nolint:errcheck // Only read from.
	return fmt.Sprint(must(store.States(t.Context())), must(parallel.Collect(store.Facts(t.Context())))), nil
}

func TestEveryFormatIsStillRead(t *testing.T) {
	born := fact.Fact{Subject: "Q7259", Property: "P19", Object: "Q84"}
	for _, name := range []string{"testdata/v1.db", "testdata/v2.db"} {
		path := copyOf(t, must(os.ReadFile(name)))
		before := must(contents(t, path))
		if !strings.Contains(before, "48f18f7b80b2d01f235f8be608b16fcb:accepted") || string(must(os.ReadFile(path))) != string(must(os.ReadFile(name))) {
			t.Errorf("%s: read %s, or changed the file", name, before)
		}
		q := load(t, path, []fact.Fact{born})
		history := must(q.History(t.Context(), math.MaxInt64, 9))
		if q.State(&born) != Accepted || history[len(history)-1].At != "2027-01-04T10:54:25Z" || must(contents(t, path)) != before {
			t.Errorf("%s: the fact is %s after %+v", name, q.State(&born), history)
		}
		must(q.Decide("", Verdict{IDOf(&born), Pending, Accepted}))
		if got := must(contents(t, copyOf(t, must(os.ReadFile(path))))); !strings.Contains(got, "fcb:pending") {
			t.Errorf("%s: a copy holds %s", name, got)
		}
	}
}

func TestFormat1KeepsItsLogAddedFactsAndSpentIDs(t *testing.T) {
	running := copyOf(t, must(os.ReadFile("testdata/v1.db")))
	db := must(sql.Open("sqlite", running))
	defer db.Close() //nolint:errcheck // It stands for a server that was killed.
	must(db.Exec(`INSERT INTO added SELECT 'a', replace(fact, 'Q84', 'Q85') FROM decisions;
		INSERT INTO actions (id) VALUES (2), (3); DELETE FROM actions WHERE id = 3;
		INSERT INTO decisions SELECT 2, key, 'rejected', fact FROM decisions`))
	path := copyOf(t, must(os.ReadFile(running)))
	must(0, os.WriteFile(path+"-wal", must(os.ReadFile(running+"-wal")), 0o600))

	born, q := fact.Fact{Subject: "Q7259", Property: "P19", Object: "Q84"}, load(t, path, nil)
	if action := must(q.AcceptAll("", Filter{}, 1)); q.State(&born) != Rejected || action.ID != 4 {
		t.Errorf("the fact is %s, and the next action is %d", q.State(&born), action.ID)
	}
}

func TestACopyIsWholeAndAReaderHoldsUpNobody(t *testing.T) {
	facts, path := someFacts(3, 1), filepath.Join(t.TempDir(), "reviews.db")
	q := load(t, path, facts)
	must(q.AcceptAll("", Filter{}, 3))
	reader := must(Open(path))
	defer reader.Close() //nolint:errcheck // Only read from.
	for f, err := range reader.Facts(t.Context()) {
		must(q.Decide("", Verdict{ID: IDOf(new(must(f, err))), State: Rejected}))
	}
	if got := must(contents(t, copyOf(t, must(os.ReadFile(path))))); strings.Count(got, ":rejected") != 3 {
		t.Errorf("the copy holds %s", got)
	}
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	sound := must(os.ReadFile("testdata/v2.db"))
	path := copyOf(t, sound)
	want := must(contents(t, path))
	try := func(data []byte, what string, at int) {
		must(0, os.WriteFile(path, data, 0o600))
		if got, err := contents(t, path); err == nil && got != want {
			t.Fatalf("%s at byte %d reads as %s", what, at, got)
		}
	}
	for at := range sound {
		if sound[at] != 0 && (at < 100 || at%3 == 0) {
			flipped := []byte(string(sound))
			flipped[at] ^= 1 << (at % 8)
			try(flipped, "a flipped bit", at)
		}
		if at%2048 == 0 {
			try(sound[:at], "a cut", at)
			try(append(append(sound[:at:at], make([]byte, 2048)...), sound[at+2048:]...), "a hole", at)
		}
	}
}

func TestAChangedFileOpensOnceItsOwnerVouchesForIt(t *testing.T) {
	path := copyOf(t, must(os.ReadFile("testdata/v2.db")))
	db := must(sql.Open("sqlite", path))
	defer db.Close() //nolint:errcheck // Its writes are done.
	for _, table := range []string{"decisions", "added"} {
		must(db.Exec("DELETE FROM " + table + " WHERE rowid = 1"))
		_, err := New(path)
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("a lost row of %s gave %v", table, err)
		}
		must(db.Exec(strings.Split(err.Error(), "'")[1]))
		load(t, path, nil)
	}
}
