package plot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// mostEstimates is the most coefficients that are written on a figure.
const mostEstimates = 12

// writeEstimates puts the coefficients on a picture's first panel, if the style asks for them and they are few.
func (s *scene) writeEstimates(p *Picture, kind Kind) {
	terms := s.summary.Coefficients
	if !s.style.Estimates || kind == Coefficients || len(terms) == 0 || len(terms) > mostEstimates {
		return
	}
	lines := each(terms, func(c summary.Coefficient) string { return c.Term + ": " + chart.PlusMinus(c.Estimate, c.StdError) })
	if chi := s.summary.Misfit; chi != nil && chi.DF > 0 {
		lines = append(lines, fmt.Sprintf("χ² = %s on %s df", chart.PlusMinus(chi.ChiSquared, 0), words.Number(chi.DF, 6)))
	}
	p.figure.Panels[0].Inset = lines
}

// estimatesNote says what follows each ± of the panels' estimates.
func estimatesNote(panels []chart.Panel) string {
	if slices.ContainsFunc(panels, func(p chart.Panel) bool { return strings.Contains(strings.Join(p.Inset, ""), "±") }) {
		return "Estimates are ± their standard errors. "
	}
	return ""
}
