package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/regress/regress/internal/base/words"
)

// progressBar draws a long run's progress on one line of the terminal.
type progressBar struct {
	start, next time.Time
	drawn       bool
}

// newProgressBar returns nil unless standard error is a terminal.
func newProgressBar() *progressBar {
	if !isTerminal(os.Stderr) {
		return nil
	}
	now := time.Now()
	return &progressBar{start: now, next: now.Add(time.Second / 2)} // a short run shows nothing
}

func (b *progressBar) update(done, loss float64) {
	now := time.Now()
	if now.Before(b.next) || done <= 0 {
		return
	}
	const cells = 20
	filled := int(min(done, 1) * cells)
	left := time.Duration(float64(now.Sub(b.start)) * max(1-done, 0) / max(done, 1e-6))
	fmt.Fprintf(os.Stderr, "\r%s%s %3.0f%%  loss %s  %v left\x1b[K",
		strings.Repeat("█", filled), strings.Repeat("░", cells-filled), 100*done, words.Padded(loss, 4), left.Round(time.Second))
	b.next = now.Add(time.Second / 10)
	b.drawn = true
}

func (b *progressBar) erase() {
	if b.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
