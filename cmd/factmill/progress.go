package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progressBar reports one stage's rate and time left: in place on a terminal, and as
// an occasional line in a log. A stage that ends quickly prints nothing.
type progressBar struct {
	s           *session
	stage, unit string
	inPlace     bool

	mu          sync.Mutex
	done, total int64
	began, due  time.Time
	drawn       bool
}

// progress starts a stage. total is 0 when it is not known. The unit "bytes" is shown in MB.
func (s *session) progress(stage, unit string, total int64) *progressBar {
	p := &progressBar{s: s, stage: stage, unit: unit, total: total, inPlace: isTerminal(s.stderr)}
	p.start()
	return p
}

func (p *progressBar) start() {
	p.began = time.Now()
	p.due = p.began.Add(p.interval())
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p *progressBar) interval() time.Duration {
	if p.inPlace {
		return 250 * time.Millisecond
	}
	return 10 * time.Second
}

// Add counts n more units as done.
func (p *progressBar) Add(n int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += n
	p.draw()
}

// Set gives the units done, and the total as it is now known.
func (p *progressBar) Set(done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
	p.draw()
}

// Done ends the stage and clears its line.
func (p *progressBar) Done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		_, _ = io.WriteString(p.s.stderr, "\r\x1b[K")
		p.drawn = false
	}
}

func (p *progressBar) draw() {
	now := time.Now()
	if p.s.quiet || now.Before(p.due) {
		return
	}
	p.due = now.Add(p.interval())
	if line := p.line(now.Sub(p.began)); p.inPlace {
		_, _ = io.WriteString(p.s.stderr, "\r\x1b[K"+line)
		p.drawn = true
	} else {
		p.s.notef("%s", line)
	}
}

func (p *progressBar) line(elapsed time.Duration) string {
	done, unit, digits := float64(p.done), p.unit, 0
	if unit == "bytes" {
		done, unit, digits = done/1e6, "MB", 1
	}
	line := fmt.Sprintf("%s: %.*f %s, %.*f %[4]s/s", p.stage, digits, done, unit, digits, done/elapsed.Seconds())
	if p.done > 0 && p.done <= p.total {
		left := time.Duration(float64(elapsed) * float64(p.total-p.done) / float64(p.done))
		line += fmt.Sprintf(", %d%%, %s left", 100*p.done/p.total, left.Round(time.Second))
	}
	return line
}

// stages returns a bar for a job whose stages follow one another.
func (s *session) stages() *progressBar { return s.progress("", "", 0) }

// Report is Set for such a job. It starts the bar again when the stage changes.
func (p *progressBar) Report(stage, unit string, done, total int64) {
	p.mu.Lock()
	if stage != p.stage {
		p.stage, p.unit = stage, unit
		p.start()
	}
	p.mu.Unlock()
	p.Set(done, total)
	if done == total {
		p.Done()
	}
}
