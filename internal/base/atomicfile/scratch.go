package atomicfile

import (
	"errors"
	"os"
)

// Scratch is a private temporary file. Where an open file can lose its name,
// not even a crash leaves it behind. The zero value has no file, and may be closed.
type Scratch struct {
	*os.File
	named bool // the system would not remove an open file
}

// NewScratch returns an empty file, or with an error the zero value.
func NewScratch() (Scratch, error) {
	file, err := os.CreateTemp("", "regress-")
	if err != nil {
		return Scratch{}, err
	}
	err = os.Remove(file.Name())
	return Scratch{File: file, named: err != nil}, nil
}

// Close closes the file and removes it.
func (s Scratch) Close() error {
	if s.File == nil {
		return nil
	}
	err := s.File.Close()
	if s.named {
		err = errors.Join(err, os.Remove(s.Name()))
	}
	return err
}
