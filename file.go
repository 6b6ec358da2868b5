package regress

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/envelope"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// The ways in which the file of a model, a plan or a shard can fail to open. Test for them with [errors.Is].
var (
	ErrNotModel = errors.New("not a regress model")
	ErrDamaged  = envelope.ErrDamaged
	ErrTooNew   = envelope.ErrTooNew
)

var modelFormat = envelope.Format{Noun: "model", Other: ErrNotModel, Command: "regress fit FORMULA FILE -o model.json", Indent: "  "}

type modelFile struct {
	envelope.Stamp
	savedModel
}

// savedModel is one fit as a file holds it.
type savedModel struct {
	Summary summary.Fit `json:"summary"`
	model.Saved
	History summary.History `json:"history,omitzero"`
}

func (m *Model) saved() (savedModel, error) {
	if m.fan != nil {
		return m.savedFan()
	}
	saved, err := m.core.Save()
	return savedModel{Summary: m.summary, Saved: saved, History: m.history}, err
}

// Write writes the model as JSON.
func (m *Model) Write(w io.Writer) error {
	if m.grouped() {
		return m.writeGroups(w)
	}
	if err := m.present(); err != nil {
		return err
	}
	saved, err := m.saved()
	if err != nil {
		return err
	}
	return modelFormat.Write(w, &modelFile{savedModel: saved})
}

// Save writes the model to a file, atomically: if it fails, an old file stays whole.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Write) }

// Load opens a saved model, which predicts the same bits as when it was saved.
func Load(path string) (*Model, error) { return load(path, Read) }

// Read is [Load] from a reader.
func Read(r io.Reader) (*Model, error) {
	var f struct {
		modelFile
		savedGroups
	}
	if err := modelFormat.Read(r, &f); err != nil {
		return nil, err
	}
	if f.Kind == groupsKind {
		return f.loadGroups(f.Summary)
	}
	return f.load()
}

func (f *savedModel) load() (*Model, error) {
	if f.Kind == fanKind {
		return f.loadFan()
	}
	fitted, err := f.Load(kinds.All)
	if errors.Is(err, fit.ErrUnknownKind) {
		return nil, fmt.Errorf("the model file is %w: %w; upgrade regress", ErrTooNew, err)
	}
	if err != nil {
		return nil, modelFormat.Damaged(err)
	}
	model.Describe(fitted.Layout, fitted.Fitted, &f.Summary)
	return newModel(fitted, f.Summary, f.History), nil
}

// load reads a file, and names it in any error.
func load[T any](path string, read func(io.Reader) (*T, error)) (*T, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer f.Close()
	contents, err := read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return contents, nil
}
