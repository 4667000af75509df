package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/factmill/factmill/internal/testenv"
)

// desk is a reviewer's tab on a queue of 60 facts, each with four sentences.
type desk struct {
	*tab
	server  *server
	network *network
}

func openDesk(t *testing.T, args ...string) desk {
	var facts strings.Builder
	for i := range 60 {
		sentences := slices.Repeat([]string{`{"document": "d", "sentence": "Somebody was born somewhere."}`}, 4)
		fmt.Fprintf(&facts, `{"subject": "Q%d", "property": "P%d", "object": "Q0", "confidence": %.2f, "status": "new", "evidence": [%s]}`+"\n",
			i+1, i%50, 0.4+float64(i)/100, strings.Join(sentences, ","))
	}
	b, dir := openTab(t), t.TempDir()
	s := serve(t, dir, append(args, "--facts", save(dir, "facts.jsonl", facts.String()))...)
	d := desk{b, s, between(t, s)}
	d.do(chromedp.Navigate(d.network.url))
	d.loaded()
	return d
}

func (b *tab) loaded() { b.t.Helper(); b.see("#queue:not([aria-busy]) .current", "Accept") }

func (b *tab) cards(selector string) []string {
	return evaluate[[]string](b, `[...document.querySelectorAll('.card%s')].map(e => e.dataset.id)`, selector)
}

// decided waits until nothing is unsaved, and checks that these facts, and no others, have left the state pending.
func (d desk) decided(want map[string]string) {
	d.t.Helper()
	d.see("#unsaved[hidden] summary", "0 changes")
	got := d.server.states()
	maps.DeleteFunc(got, func(_, state string) bool { return state == "pending" })
	if !maps.Equal(got, want) {
		d.t.Fatalf("decided %v, want %v", got, want)
	}
}

func allAre(state string, ids ...string) map[string]string {
	states := map[string]string{}
	for _, id := range ids {
		states[id] = state
	}
	return states
}

func (d desk) replyIsSpoilt() {
	d.t.Helper()
	d.await("a spoilt reply", func() string { return fmt.Sprint(d.network.answered.Load() > 0) }, "true")
}

func (b *tab) centre(selector string) [2]float64 {
	return evaluate[[2]float64](b, `(r => [r.x + Math.min(r.width / 2, 30), r.y + r.height / 2])(document.querySelector(%q).getBoundingClientRect())`, selector)
}

// clickTwice gives the clicks their times, so that a busy machine cannot move them apart.
// A double tap on two different elements reaches a page as two clicks that each count as the first.
func (b *tab) clickTwice(selector string, secondCount int, gap time.Duration) {
	b.t.Helper()
	at, began := b.centre(selector), float64(time.Now().UnixMilli())/1000
	for i, count := range []int{1, secondCount} {
		b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(count), func(p *input.DispatchMouseEventParams) {
			p.Timestamp = input.TimeSinceEpoch(began + float64(i)*gap.Seconds())
		}))
	}
}

func TestTwoReviewersNeitherShareCardsNorOverwriteEachOther(t *testing.T) {
	d := openDesk(t)
	first := d.cards("")
	ctx, cancel := chromedp.NewContext(d.ctx)
	defer cancel()
	other := desk{&tab{t: t, ctx: ctx}, d.server, d.network}
	other.do(chromedp.Navigate(d.network.url))
	other.see("#queue-total", "60 facts to review, 20 with other reviewers")
	if slices.ContainsFunc(other.cards(""), func(id string) bool { return slices.Contains(first, id) }) {
		t.Fatal("both were dealt one card")
	}
	other.click("#queue-total button")
	other.await("the same cards", func() string { return fmt.Sprint(other.cards("")) }, fmt.Sprint(first))
	other.press("rr")
	other.decided(allAre("rejected", first[:2]...))

	must(chromedp.Call(d.ctx, page.BringToFront, cdp.Empty{}))
	d.network.delay("POST /v1/reviews")
	d.press("ar")
	d.network.mend()
	d.decided(allAre("rejected", first[:2]...))
	d.await("the notices", func() string { return d.read("#refused button") + "." }, "Accept anyway|Dismiss.")
	d.see("#refused", "Someone else was first. Rejected")
	d.click("#refused .insist")
	d.decided(map[string]string{first[0]: "accepted", first[1]: "rejected"})
}

func TestDoubleClicksDecideNothingUnread(t *testing.T) {
	d := openDesk(t)
	ids := d.cards("")
	for _, target := range []string{"summary", "blockquote"} {
		before := d.centre(".card:nth-child(2) " + target)
		d.clickTwice(".card:nth-child(2) "+target, 2, 100*time.Millisecond)
		if after := d.centre(".current " + target); after != before {
			t.Errorf("the %s moved from %v to %v", target, before, after)
		}
		d.press("k")
	}
	d.decided(nil)

	d.network.delay("POST /v1/reviews")
	d.clickTwice(".current .accepted", 2, 700*time.Millisecond)
	d.network.mend()
	d.decided(allAre("accepted", ids[0]))
	d.do(chromedp.Reload())
	d.loaded()
	d.clickTwice(".current .accepted", 1, 200*time.Millisecond)
	d.decided(allAre("accepted", ids[:2]...))
	d.do(chromedp.Reload())
	d.loaded()
	d.clickTwice(".current .accepted", 1, 900*time.Millisecond)
	d.decided(allAre("accepted", ids[:4]...))
}

func TestKeysDecideOnlyTheCardInSight(t *testing.T) {
	d := openDesk(t)
	d.network.delay("GET /v1/facts")
	d.choose("review", "")
	d.press("a") // The cards are about to be replaced.
	d.network.mend()
	d.loaded()
	d.decided(nil)

	d.press(strings.Repeat("j", 19))
	d.see(".card:nth-child(40)", "Accept")
	d.press(strings.Repeat("k", 19))
	ids := d.cards("")
	d.network.delay("POST /v1/reviews")
	d.press(strings.Repeat("a", 25) + "ur")
	d.network.mend()
	want := allAre("accepted", ids[:24]...)
	want[ids[24]] = "rejected"
	d.decided(want)

	evaluate[chromedp.Void](d.tab, "scrollTo(0, 0)")
	d.press("r")
	d.see("#toast", "out of sight")
	d.decided(want)
	d.press("skp")
	d.decided(want)
	d.see("#overall", "24 of 25 right")
}

func TestAnyActionCanBeUndoneAfterAReload(t *testing.T) {
	d := openDesk(t)
	ids := d.cards("")
	d.press("ar")
	d.click("#open-bulk")
	d.see("#confirm-bulk:enabled", "Accept")
	d.network.lose("POST /v1/reviews/accept-all")
	d.click("#confirm-bulk")
	d.replyIsSpoilt()
	d.network.mend()
	d.see("#toast", "in bulk")

	evaluate[chromedp.Void](d.tab, "sessionStorage.clear()") // As on another machine.
	d.do(chromedp.Reload())
	d.click(`nav [href="#history"]`)
	d.see("#actions .badge", "accepted in bulk|rejected|accepted")
	d.network.lose("DELETE /v1/reviews")
	d.click("#actions li:first-child button")
	d.replyIsSpoilt()
	d.network.mend()
	d.click("#actions li:last-child button")
	d.decided(allAre("rejected", ids[1]))

	d.click(`nav [href="#review"]`)
	d.choose("review", "rejected")
	d.see("#queue:not([aria-busy]) .current", "Back to pending")
	d.press("p")
	d.decided(nil)
	d.do(chromedp.Reload())
	d.see("#queue", "Nothing here")
	d.press("u")
	d.decided(allAre("rejected", ids[1]))
	if notices := d.read("#refused"); notices != "" {
		t.Errorf("a lost reply was taken for a refusal: %s", notices)
	}
}

func TestUnsavedDecisionsAreShownAndOutliveAReload(t *testing.T) {
	d := openDesk(t)
	ids := d.cards("")
	d.network.lose("POST /v1/reviews")
	d.press("aaaaaaaa")
	d.see("#unsaved:not([hidden])", "8 changes not saved yet")
	d.see("#unsaved-why", "does not answer")

	warning := must(chromedp.Run(d.ctx, chromedp.WaitEvent(page.JavascriptDialogOpening, nil, chromedp.Evaluate[chromedp.Void]("void setTimeout(() => location.reload())"))))
	if warning.Type != page.DialogTypeBeforeunload {
		t.Errorf("got %+v", warning)
	}
	must(chromedp.Run(d.ctx, chromedp.WaitEvent(page.LoadEventFired, nil, func(ctx context.Context, target *chromedp.Target) (cdp.Empty, error) {
		return cdp.Call(ctx, target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	})))
	d.see("#unsaved:not([hidden])", "8 changes not saved yet")
	d.network.mend()
	d.decided(allAre("accepted", ids[:8]...))
	d.see("#queue-total", "52 facts to review")
	var history struct{ Actions []any }
	must(0, json.Unmarshal(d.server.ok("GET /v1/reviews", nil), &history))
	if len(history.Actions) != 8 || d.cards(".current")[0] != ids[8] {
		t.Errorf("%d actions, and the page is at %v", len(history.Actions), d.cards(".current"))
	}
}

func (b *tab) fill(text string) {
	evaluate[chromedp.Void](b, `(e => { e.value = %s; e.dispatchEvent(new Event('input')); })(document.querySelector('#text'))`, must(json.Marshal(text)))
}

func TestTryItQueuesAllAndOnlyTheFactsOfItsText(t *testing.T) {
	d := openDesk(t, "--max-body", "1")
	found := func(text string) string { return string(d.server.ok("GET /v1/facts?text="+text, nil)) }
	add := func(toast string) {
		d.click("#send:enabled")
		d.see("#review-view:not([hidden])", "Precision")
		d.see("#toast", toast)
		d.click(`nav [href="#try"]`)
	}
	d.click(`nav [href="#try"]`)
	d.fill("Charles Darwin was born in Shrewsbury.")
	d.see(".found", "Shrewsbury")
	d.network.lose("POST /v1/extract")
	d.fill("Ada Lovelace was born in London.")
	d.see("#found", "could not be read")
	d.network.delay("POST /v1/extract")
	d.click("#found button")
	d.replyIsSpoilt()
	d.network.mend()
	d.see(".found", "London")

	d.network.delay("POST /v1/extract")
	d.fill("Marie Curie was born in Warsaw.")
	d.replyIsSpoilt()
	d.click("#send")
	d.network.mend()
	d.see(".found", "Warsaw")
	add("to the queue")
	if stale := found("london") + found("shrewsbury"); strings.Count(stale, `"total":0`) != 2 {
		t.Errorf("an earlier text was queued: %s", stale)
	}

	d.fill("Marie Curie was born in Warsaw on a Thursday.")
	d.see(".found", "Thursday")
	add("Added")
	if got := found("thursday"); !strings.Contains(got, "Marie Curie was born in Warsaw.") {
		t.Errorf("the sentences were not joined: %s", got)
	}

	var long strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&long, "Ada Q%c%c%cson was born in London.\n", 'a'+i%26, 'a'+i/26%26, 'a'+i/676)
	}
	want := d.server.ok("POST /v1/extract?explain=true", documentOf(long.String()))
	d.fill(long.String())
	d.see("#found", "more facts")
	add("to the queue")
	if got := found("ada"); len(want) < 1<<20 || !strings.Contains(got, fmt.Sprint(`"total":`, strings.Count(string(want), `"subject_label"`))) {
		t.Errorf("of %d bytes of facts, the queue has %s", len(want), got[len(got)-60:])
	}
}

func TestThePageRemembersAndExplains(t *testing.T) {
	d := openDesk(t, "--model", "fast")
	d.see(".property-row:nth-child(50)", "fact")
	d.network.lose("GET /v1/summary")
	d.choose("order", "uncertain")
	d.see("#toast.failed", "does not answer")
	d.network.mend()
	d.choose("property", "P3")
	d.see("#toast[hidden]", "does not answer")
	d.see("#queue-total", "2 facts")
	d.press("a")
	d.click(`nav [href="#try"]`)
	d.fill("Ada Lovelace was born in London.")
	d.see(".found", "London")

	d.do(chromedp.Reload())
	d.see(".found", "London")
	d.click(`nav [href="#review"]`)
	d.see("#queue-total", "1 fact to review")
	d.choose("property", "")
	d.see(".stall", "1 decision not counted yet")

	// The accepted fact has a confidence of 0.43, and nine pending ones are under 0.5 too.
	d.click(`nav [href="#export"]`)
	d.click("[name=unreviewed][value=true]")
	d.see("#unrejected-count", "51")
	d.click("#download")
	d.see("#export-report", "Wrote 51 facts")

	d.click(`.top [href="#api"]`)
	command := exec.Command("sh", "-c", d.see(".operation[open] pre", "curl"))
	command.Env = append(os.Environ(), "no_proxy=127.0.0.1")
	testenv.Program(t, "curl")
	if out, err := command.Output(); !strings.Contains(string(out), "place of birth") {
		t.Errorf("the sample command gave %s and %v", out, err)
	}
}
