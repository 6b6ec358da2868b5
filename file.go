package regress

import (
	"errors"
	"io"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// ErrNotModel is the error for a file that holds something else. Test for it with [errors.Is].
var ErrNotModel = errors.New("not a regress model")

var modelFormat = fileFormat{"model", ErrNotModel, "regress fit FORMULA FILE -o model.json", "  "}

// modelFile is format 1. A field that is added to it, or to any type within
// it, must be left out when empty: the checksum of an older file depends on that.
type modelFile struct {
	stamp
	Summary summary.Fit `json:"summary"`
	model.Saved
	History summary.History `json:"history,omitzero"`
}

// Write writes the model as JSON.
func (m *Model) Write(w io.Writer) error {
	return modelFormat.write(w, &modelFile{Summary: m.summary, Saved: m.fitted.Save(), History: m.history})
}

// Save writes the model to a file, atomically: if it fails, an old file stays whole.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Write) }

// Load opens a saved model, which predicts the same bits as when it was saved.
func Load(path string) (*Model, error) { return load(path, Read) }

// Read is [Load] from a reader.
func Read(r io.Reader) (*Model, error) {
	var f modelFile
	if err := modelFormat.read(r, &f); err != nil {
		return nil, err
	}
	fitted, err := f.Load()
	if err != nil {
		return nil, modelFormat.damaged(err)
	}
	fitted.Descended = f.Summary.Solver.Stop != ""
	f.Summary.Equations = fitted.Equations(&f.Summary)
	return &Model{fitted, f.Summary, f.History}, nil
}
