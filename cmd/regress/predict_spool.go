package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/regress/regress/internal/base/atomicfile"
)

// spool keeps CSV for reading again: its end in memory, and the rest in a private temporary file.
type spool struct {
	file atomicfile.Scratch
	size int64 // of the file
	tail []byte
}

func (s *spool) Write(p []byte) (int, error) {
	const inMemory = 1 << 20
	if s.tail = append(s.tail, p...); len(s.tail) < inMemory {
		return len(p), nil
	}
	if s.file.File == nil {
		if s.file, _ = atomicfile.NewScratch(); s.file.File == nil {
			return len(p), nil // with nowhere to write, memory may still do
		}
	}
	if _, err := s.file.Write(s.tail); err != nil {
		return 0, fmt.Errorf("keeping the predictions for --json: %w; write CSV, or set TMPDIR to a folder with room", err)
	}
	s.size, s.tail = s.size+int64(len(s.tail)), s.tail[:0]
	return len(p), nil
}

// lines returns the lines below the header.
func (s *spool) lines() *bufio.Scanner {
	lines := bufio.NewScanner(io.MultiReader(io.NewSectionReader(s.file, 0, s.size), bytes.NewReader(s.tail)))
	lines.Buffer(make([]byte, bufio.MaxScanTokenSize), 0)
	lines.Scan()
	return lines
}

func (s *spool) close() { _ = s.file.Close() }
