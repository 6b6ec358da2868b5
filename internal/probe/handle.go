package probe

import "github.com/regress/regress/internal/model"

// Handle is embedded in a regress.Model, so that package plot can reach the model within.
// Its method is not exported, and so adds nothing to the public API.
type Handle struct{ model *model.Model }

// NewHandle returns the handle of a model.
func NewHandle(m *model.Model) Handle { return Handle{m} }

func (h Handle) open() *model.Model { return h.model }

// ModelOf returns the model within a regress.Model, or nil if that is the zero value.
func ModelOf(m interface{ open() *model.Model }) *model.Model { return m.open() }
