package summary

import "slices"

// Checks are the diagnostics of a fit. One that does not apply, or that would
// have taken too long, is left out.
type Checks struct {
	// Inflation holds the variance inflation factor of each coefficient.
	Inflation []float64 `json:"vif,omitempty"`
	// Findings holds the outcome of each check that was made. An outlier or a stray value is there only if one was found.
	Findings []Finding `json:"findings"`
	// Influential holds the rows with the greatest Cook's distance, the greatest
	// first. Since a model keeps nothing of its rows' values or whereabouts, they
	// have no Fitted or Residual, and a Source only to tell later files from the first.
	Influential []Row `json:"influential,omitempty"`
	// Robust holds each coefficient's MM-estimate, roughly on a long table, if a few rows of a least-squares fit are a concern.
	Robust []float64 `json:"robust_estimates,omitempty"`
}

// The names of the checks, each with what its statistic is.
const (
	Collinearity    = "collinearity"     // the greatest variance inflation factor
	Curvature       = "curvature"        // the share of the residual variance that a smooth curve explains
	UnequalVariance = "unequal variance" // the residuals' spread where it is greatest, over where it is least
	Autocorrelation = "autocorrelation"  // the correlation of each residual with the last
	Influence       = "influence"        // the greatest Cook's distance
	Outlier         = "outlier"          // the greatest residual, in standard deviations of the other rows'
	OverDispersion  = "over-dispersion"  // Pearson's χ² over its degrees of freedom
	StrayValue      = "stray value"      // its distance from the median, over that of the furthest other value
)

// Finding is the outcome of one check.
type Finding struct {
	Name      string  `json:"name"`
	Statistic float64 `json:"statistic"`
	P         float64 `json:"p"`
	// Concern is true if the finding is both beyond chance and large enough to
	// matter. Its Text is then among the fit's warnings.
	Concern bool   `json:"concern"`
	Text    string `json:"text"`
}

// Row describes how a model fits one row. Leverage, Studentised and Cook are
// defined for least squares on its own training rows. Under a family, they are those of its last step.
type Row struct {
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line,omitempty"` // 0 if the source has no lines
	Row    int64  `json:"row"`
	// Fitted and Residual are on the fitted scale.
	Fitted   float64 `json:"fitted,omitzero"`
	Residual float64 `json:"residual,omitzero"`
	Leverage float64 `json:"leverage"`
	// Studentised is the residual over its standard error, estimated without the row.
	Studentised float64 `json:"studentised"`
	Cook        float64 `json:"cook"`
}

// Concerned reports whether the check of a name raised a concern.
func (c *Checks) Concerned(name string) bool {
	if c == nil {
		return false
	}
	for _, finding := range c.Findings {
		if finding.Name == name && finding.Concern {
			return true
		}
	}
	return false
}

// WantsTerms reports whether a concern points to a missing term, so that fewer terms would not help.
func (c *Checks) WantsTerms() bool { return c.Concerned(Curvature) || c.Concerned(Autocorrelation) }

// BlamesRows reports whether a concern is about a few of the rows.
func (c *Checks) BlamesRows() bool {
	return c.Concerned(Influence) || c.Concerned(Outlier) || c.Concerned(StrayValue)
}

// NeighboursAlike reports whether a concern is that neighbouring rows tend to err on the same side.
func (c *Checks) NeighboursAlike() bool {
	positive := func(f Finding) bool { return f.Name == Autocorrelation && f.Statistic > 0 }
	return c.Concerned(Autocorrelation) && slices.ContainsFunc(c.Findings, positive)
}
