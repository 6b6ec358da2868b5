package batches

import (
	"errors"
	"fmt"
	"os"
)

// spool is a temporary file of records.
type spool struct {
	file   *os.File
	linked bool // the system would not remove an open file
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "regress-rows-")
	if err != nil {
		return nil, fmt.Errorf("the rows need a temporary file: %w", err)
	}
	return &spool{file, os.Remove(file.Name()) != nil}, nil
}

func (s *spool) write(records []byte) error {
	if _, err := s.file.Write(records); err != nil {
		return fmt.Errorf("writing the rows to a temporary file: %w", err)
	}
	return nil
}

func (s *spool) read(records []byte, offset int64) error {
	if _, err := s.file.ReadAt(records, offset); err != nil {
		return fmt.Errorf("reading the rows back from a temporary file: %w", err)
	}
	return nil
}

func (s *spool) close() error {
	err := s.file.Close()
	if s.linked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
