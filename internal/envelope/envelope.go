// Package envelope wraps the JSON files of models, plans and shards: with a
// name, a version and a checksum. It opens those of every earlier version.
package envelope

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Version is that of the files that are written.
const Version = 2

// The ways in which a file can fail to open.
var (
	ErrDamaged = errors.New("damaged")
	ErrTooNew  = errors.New("from a newer regress")
)

// Format is a kind of file.
type Format struct {
	Noun    string
	Other   error  // for a file of another kind
	Command string // that makes one
	Indent  string
}

// Stamp is the part of a file that every kind and version shares.
type Stamp struct {
	Format   string `json:"format"`
	Version  int    `json:"version"`
	Checksum string `json:"checksum"`
}

// Contents points to a struct that begins with a Stamp.
type Contents interface{ stamp() *Stamp }

func (s *Stamp) stamp() *Stamp { return s }

// Seal sets the stamp of some contents.
func (f Format) Seal(contents Contents) error {
	_, err := f.seal(contents)
	return err
}

// seal also returns the contents as JSON, with the checksum still empty.
func (f Format) seal(contents Contents) ([]byte, error) {
	*contents.stamp() = Stamp{Format: "regress " + f.Noun, Version: Version}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", f.Indent)
	if err := encoder.Encode(contents); err != nil {
		return nil, err
	}
	contents.stamp().Checksum = checksum(text.Bytes(), alphabetical)
	return text.Bytes(), nil
}

// Write seals some contents, and writes them.
func (f Format) Write(w io.Writer, contents Contents) error {
	text, err := f.seal(contents)
	if err != nil {
		return err
	}
	inside := bytes.Index(text, []byte(`""`)) + 1 // the stamp comes first, and has no other empty text
	sum := strings.NewReader(contents.stamp().Checksum)
	_, err = io.Copy(w, io.MultiReader(bytes.NewReader(text[:inside]), sum, bytes.NewReader(text[inside:])))
	return err
}

// Read checks a file, brings it up to the present version, and decodes it.
func (f Format) Read(r io.Reader, contents Contents) error {
	// The head is checked first, so that a large table given by mistake is not read.
	head, err := io.ReadAll(io.LimitReader(r, 512))
	if err != nil {
		return err
	}
	other := fmt.Errorf("%w; make one with: %s", f.Other, f.Command)
	head = bytes.TrimLeft(head, "\ufeff \t\r\n")
	if !bytes.HasPrefix(head, []byte("{")) {
		return other
	}
	text, err := io.ReadAll(io.MultiReader(bytes.NewReader(head), r))
	if err != nil {
		return err
	}
	var found Stamp
	switch err := json.Unmarshal(text, &found); {
	case err != nil:
		return f.Damaged(err)
	case found.Format != "regress "+f.Noun:
		return other
	case found.Version > Version:
		return fmt.Errorf("the %s file is %w: it has format version %d, and this one reads up to %d; upgrade regress",
			f.Noun, ErrTooNew, found.Version, Version)
	}
	if text, err = current(text, found); err != nil {
		return f.Damaged(err)
	}
	if err := json.Unmarshal(text, contents); err != nil {
		return f.Damaged(err)
	}
	return nil
}

// current returns valid JSON in the present version, if it matches its checksum.
func current(text []byte, stamp Stamp) ([]byte, error) {
	order := alphabetical
	if stamp.Version == 1 {
		order = formatOneOrder
	}
	if checksum(text, order) != stamp.Checksum {
		return nil, errors.New("its contents do not match its checksum")
	}
	if stamp.Version == 1 && stamp.Format == "regress model" {
		return migrateModel(text)
	}
	return text, nil
}

// Damaged returns the error for a file whose contents make no sense.
func (f Format) Damaged(cause error) error {
	return fmt.Errorf("the %s file is %w (%s); restore it from a copy, or make it again", f.Noun, ErrDamaged, cause.Error())
}
