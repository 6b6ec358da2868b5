package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
)

// spool keeps CSV for reading again: its end in memory, and the rest in a private temporary file.
type spool struct {
	file *os.File
	size int64 // of the file
	tail []byte
}

func (s *spool) Write(p []byte) (int, error) {
	const inMemory = 1 << 20
	if s.tail = append(s.tail, p...); len(s.tail) < inMemory {
		return len(p), nil
	}
	if s.file == nil {
		if s.file, _ = os.CreateTemp("", "regress-"); s.file == nil {
			return len(p), nil // with nowhere to write, memory may still do
		}
		_ = os.Remove(s.file.Name()) // where an open file can lose its name, not even a crash leaves it behind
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

func (s *spool) close() {
	if s.file != nil {
		_, _ = s.file.Close(), os.Remove(s.file.Name())
	}
}
