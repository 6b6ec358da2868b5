package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/regress/regress/internal/base/words"
)

// statusLine is the one line of the terminal on which a long run shows its progress. The zero value shows nothing.
type statusLine struct {
	mu          sync.Mutex
	start       time.Time
	quiet       time.Time // nothing is drawn before it
	live, drawn bool
}

// status is that of standard error.
var status statusLine

// watch has the line count the seconds of any run that is long, until it ends.
func (s *statusLine) watch() {
	const wait, tick = 3 * time.Second / 2, time.Second / 4
	s.start, s.live = time.Now(), true
	s.quiet = s.start.Add(time.Second / 2) // a short run shows nothing
	go func() {
		time.Sleep(wait)
		for range time.Tick(tick) {
			s.mu.Lock()
			if time.Since(s.quiet) > time.Second { // else a bar is being drawn
				s.draw(fmt.Sprintf("working, %v", time.Since(s.start).Round(time.Second)))
			}
			s.mu.Unlock()
		}
	}()
}

// bar draws the share of a run that is done.
func (s *statusLine) bar(done, loss float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if now.Before(s.quiet) || done <= 0 {
		return
	}
	const cells = 20
	filled := int(min(done, 1) * cells)
	left := time.Duration(float64(now.Sub(s.start)) * max(1-done, 0) / max(done, 1e-6))
	s.draw(fmt.Sprintf("%s%s %3.0f%%  loss %s  %v left",
		strings.Repeat("█", filled), strings.Repeat("░", cells-filled), 100*done, words.Padded(loss, 4), left.Round(time.Second)))
	s.quiet = now.Add(time.Second / 10)
}

func (s *statusLine) draw(text string) {
	if s.live {
		fmt.Fprint(os.Stderr, "\r", text, "\x1b[K")
		s.drawn = true
	}
}

// end erases the line for good.
func (s *statusLine) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	s.live, s.drawn = false, false
}

// stderr returns standard error, free of the status line.
func stderr() *os.File {
	status.end()
	return os.Stderr
}

// stdout returns standard output. The status line ends, unless what is written goes to a file and not to the screen.
func stdout() *os.File {
	if info, err := os.Stdout.Stat(); err != nil || !info.Mode().IsRegular() {
		status.end()
	}
	return os.Stdout
}
