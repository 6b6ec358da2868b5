package batches

import (
	"fmt"

	"github.com/regress/regress/internal/base/atomicfile"
)

// spool is a temporary file of records.
type spool struct{ file atomicfile.Scratch }

func newSpool() (*spool, error) {
	file, err := atomicfile.NewScratch()
	if err != nil {
		return nil, fmt.Errorf("the rows need a temporary file: %w", err)
	}
	return &spool{file}, nil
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
