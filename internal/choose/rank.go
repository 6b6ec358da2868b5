package choose

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/summary"
)

// rank makes the table, and marks it.
func (c *Contest) rank() {
	sizes, rounding := c.sizes()
	c.Table = c.rows()
	stdErrors := make([]float64, len(c.Entries))
	for i, entry := range c.Entries {
		stdErrors[i] = entry.Trial.StdError()
		if c.Readable && i != c.readable {
			sizes[i] = math.NaN()
		}
	}
	c.Best = mark(c.Table, sizes, stdErrors, rounding)
	if c.readable >= 0 {
		c.Table[c.readable].Readable = true
	}
	c.Optimism = c.optimism()
}

func (c *Contest) rows() []summary.Candidate {
	table := make([]summary.Candidate, len(c.Entries))
	for i := range c.Entries {
		table[i] = c.Entries[i].row()
	}
	return table
}

// sizes returns those of the entries' held-out errors, and the difference that is only rounding.
func (c *Contest) sizes() (sizes []float64, rounding float64) {
	const perfect = 1e-4 // a share of the mean's deviance
	f := c.Entries[0].Design.Response.Family
	for _, entry := range c.Entries {
		size := entry.size()
		// The deviances of entries that all but separate the outcomes tell only how far each search went, so those tie.
		if f != nil && f.Name == family.Binomial && entry.Trial.Pooled().Explained() > 1-perfect {
			size *= 0
		}
		sizes = append(sizes, size)
	}
	if f != nil {
		return sizes, 0 // a deviance is not in the response's units
	}
	return sizes, 1e-12 * c.Entries[0].Fit.ResponseSD
}

// pickReadable returns the readable entry with the fewest parameters among those that are all but as good as any, or −1.
func (c *Contest) pickReadable() int {
	const allBut = 1.02
	if !slices.ContainsFunc(c.Entries, func(e Entry) bool { return e.Readable() }) {
		return -1
	}
	sizes, rounding := c.sizes()
	for i := range c.Entries {
		if !c.Entries[i].Readable() {
			sizes[i] = math.NaN()
		}
	}
	table := c.rows()
	for i, entry := range c.Entries {
		if entry.Options.Ridge.Acts() && !entry.Options.Lasso.Acts() { // a ridge leaves as many coefficients to read
			table[i].Parameters = float64(entry.Model.Layout.Width())
		}
	}
	bar := allBut*least(sizes) + rounding
	// A small gain over the constant may be all that there is to find, so at least half of it is kept.
	if constant := slices.IndexFunc(table, func(c summary.Candidate) bool { return c.Parameters <= 1 }); constant >= 0 {
		bar = min(bar, (least(sizes)+sizes[constant])/2+rounding)
	}
	return simplestUnder(table, sizes, max(bar, least(sizes)))
}

// mark marks the best and the simplest, by the sizes of their held-out errors.
// Those that differ only by rounding tie, and then the simpler wins. The simplest
// is the one with the fewest parameters within one standard error of the best.
func mark(table []summary.Candidate, sizes, stdErrors []float64, rounding float64) (best int) {
	bar := least(sizes)*(1+1e-9) + rounding
	best = simplestUnder(table, sizes, bar)
	table[best].Best = true
	table[simplestUnder(table, sizes, bar+stdErrors[best])].Simplest = true
	return best
}

// least passes over NaN, unlike min.
func least(sizes []float64) float64 {
	least := math.Inf(1)
	for _, size := range sizes {
		if size < least {
			least = size
		}
	}
	return least
}

// simplestUnder returns the candidate with the fewest parameters whose size is at most a bar, or 0.
func simplestUnder(table []summary.Candidate, sizes []float64, bar float64) int {
	found := -1
	for i, c := range table {
		if sizes[i] <= bar && (found < 0 || c.Parameters < table[found].Parameters-0.05) {
			found = i
		}
	}
	return max(found, 0)
}
