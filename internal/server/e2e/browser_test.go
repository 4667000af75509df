package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/factmill/factmill/internal/testenv"
)

// tab is a page in a real Chromium.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

func openTab(t *testing.T) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 { // Chromium will not start as root with its sandbox.
		options = append(options, chromedp.NoSandbox)
	}
	binary()
	downloads := t.TempDir()
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &tab{t, ctx, downloads}
	b.do(chromedp.Navigate("about:blank"))
	must(chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))

	var watcher sync.WaitGroup
	watching, stop := context.WithCancel(ctx)
	console := chromedp.Console(watching)
	watcher.Go(func() {
		for message, err := range console {
			if err == nil && (message.Type == "error" || message.IsException()) && !strings.HasPrefix(message.Text, "Failed to load resource") {
				t.Errorf("in the page: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() { stop(); watcher.Wait() })
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) click(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }
func (b *tab) press(keys string)     { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

func (b *tab) paste(selector, text string) {
	b.t.Helper()
	b.click(selector)
	must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text}))
}

func evaluate[T any](b *tab, format string, args ...any) T {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...))))
}

// read returns the text of every element that a selector finds, split by "|".
func (b *tab) read(selector string) string {
	return evaluate[string](b, `[...document.querySelectorAll(%q)].map(e => e.textContent).join("|")`, selector)
}

func (b *tab) await(what string, get func() string, want string) string {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if got := get(); strings.Contains(got, want) {
			return got
		} else if time.Now().After(deadline) {
			b.t.Fatalf("%s: got %q, want %q; the page says %q", what, got, want, b.read("#toast"))
		}
	}
}

// see waits until the elements that a selector finds hold some text.
func (b *tab) see(selector, want string) string {
	b.t.Helper()
	return b.await(selector, func() string { return b.read(selector) }, want)
}

// choose picks a value from one of the queue's menus.
func (b *tab) choose(menu, value string) {
	b.t.Helper()
	b.do(chromedp.SetValue(chromedp.CSS("#filters [name="+menu+"]"), value))
}

const (
	names   = "id\tlabel\nQ1\tAda Lovelace\nQ2\tLondon\nQ3\tCharles Darwin\nQ4\tShrewsbury\nQ5\tParis\nP19\tplace of birth\n"
	triples = "subject\tproperty\tobject\nQ3\tP19\tQ4\nQ1\tP20\tQ2\n"
)

func TestPasteExtractReviewRestartExport(t *testing.T) {
	dir := t.TempDir()
	args := []string{"--kb", save(dir, "names.tsv", names), "--kb", save(dir, "triples.tsv", triples)}
	b, s := openTab(t), serve(t, dir, args...)

	// The emoji is two units in JavaScript and one in a span.
	b.do(chromedp.Navigate(s.url))
	b.paste("#text", "😀\nAda Lovelace was born in London. Charles Darwin was born in Shrewsbury.")
	b.see(".found summary", "Ada LovelaceQ1place of birthLondonQ2")
	b.see("#marked mark", "Ada Lovelace|London|Charles Darwin|Shrewsbury")
	b.see("#graph .node", "Shrewsbury")
	b.click(".found summary")
	b.see(".found[open] .why dt", "Path|Reasons")

	b.click("#send")
	b.see("#filters option", "place of birth")
	b.choose("property", "P19")
	b.see("#queue-total", "2 facts to review")
	b.press("/")
	b.press("darw\r")
	b.see("#queue-total", "1 fact to review")
	b.press("a")
	b.see("#toast", "Accepted: Charles Darwin")
	b.press("u")
	b.see(".card.current", "Charles Darwin")
	b.press("r")
	b.see("#toast", "Rejected: Charles Darwin")
	b.do(chromedp.SetValue(chromedp.CSS("#filters [name=text]"), "ada"))
	b.see(".card.current mark", "Ada Lovelace|London")
	b.press("a")
	b.see("#toast", "Accepted: Ada Lovelace")

	s.kill()
	s = serve(t, dir, args...)
	b.do(chromedp.Navigate(s.url))
	b.see(".property-row", "place of birth50%")
	b.choose("review", "rejected")
	b.see(".card:has(.badge.rejected)", "Charles Darwin")

	b.click(`nav [href="#export"]`)
	b.click("[value=quickstatements]")
	b.click("#download")
	b.see("#export-report", "Left out 1 rejected")
	const want = "Q1\tP19\tQ2\n"
	if got := b.await("the download", func() string {
		content, _ := os.ReadFile(filepath.Join(b.downloads, "facts.txt"))
		return string(content)
	}, want); got != want {
		t.Errorf("downloaded %q", got)
	}
}

func TestTokenConflictsBulkAndMarkup(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	dir := t.TempDir()
	facts := save(dir, "facts.jsonl", strings.ReplaceAll(`
{"subject": "Q3", "subject_label": "Darwin", "property": "P19", "object": "Q5", "object_label": "Paris", "confidence": 0.99, "status": "conflict"}
{"subject": "Q1", "subject_label": "@", "property": "@", "object": "Q2", "confidence": 0.96, "status": "new", "evidence": [{"document": "@", "url": "javascript:alert(1)", "sentence": "@", "object_span": [0, 4]}]}
{"subject": "Q1", "property": "P20", "object": "Q2", "confidence": 0.92, "status": "new"}
{"subject": "Q1", "property": "P20", "object": "Q5", "confidence": 0.55, "status": "new"}`, "@", markup))
	b := openTab(t)
	s := serve(t, dir, "--token", "s3cret", "--facts", facts, "--kb", save(dir, "names.tsv", names), "--kb", save(dir, "triples.tsv", triples))

	b.do(chromedp.Navigate(s.url))
	b.paste("#sign-in input", "guess")
	b.press("\r")
	b.see("#sign-in[open] #wrong-token:not([hidden])", "not the token")
	b.paste("#sign-in input", "s3cret")
	b.press("\r")

	b.see(".rival", "The KB hasShrewsbury")
	b.see(".card blockquote", markup)
	if made := evaluate[int](b, `document.querySelectorAll('main img, a[href^=javascript]').length`); made != 0 {
		t.Errorf("a fact's text made %d elements", made)
	}
	b.choose("order", "uncertain")
	b.see(".card.current .meter", "55%")

	// The conflict stays out unless it is asked for.
	b.click("#open-bulk")
	b.see("#bulk-preview strong", "2|94%")
	b.click("#confirm-bulk")
	b.see("#queue-total", "2 facts to review")
	b.click("#undo")
	b.see("#queue-total", "4 facts to review")
}
