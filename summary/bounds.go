package summary

import (
	"slices"

	"github.com/regress/regress/internal/base/words"
)

// limits says what the coefficients were held to, after a comma.
func (s Fit) limits() (text string) {
	if s.Nonnegative {
		text = ", nonnegative"
	}
	if s.Bounds != "" {
		text += ", with " + words.Printable(s.Bounds)
	}
	return text
}

// boundNotes says what the errors assume, if some bound has stopped a coefficient.
func (s Fit) boundNotes() []string {
	stopped := func(c Coefficient) bool { return c.Bound == "lower" || c.Bound == "upper" }
	if !s.hasErrors() || !slices.ContainsFunc(s.Coefficients, stopped) {
		return nil
	}
	return []string{"The errors take whatever lies on a bound as fixed there."}
}
