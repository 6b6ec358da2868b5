package inference

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/spool"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// fewClusters is the number under which clustered errors are known to be too small.
const fewClusters = 30

// clustering is the rows by the levels of one column.
type clustering struct {
	design.Input
	*keyer
	sums   []float64 // by cluster, then by column: Σ weight·residual·column
	seen   []bool    // by cluster: it has rows
	count  int       // of those
	owners *owners
	// holders has the cluster of each level, for an absorbed effect that may still be nested in the clusters.
	holders [][]owner
}

func (c *clustering) searches() bool {
	return slices.ContainsFunc(c.holders, func(own []owner) bool { return own != nil })
}

// clustered returns the errors of Liang and Zeger, which allow any correlation within a cluster. With two columns, the
// meat is that of each, less that of their cells. The small-sample factor and the degrees of freedom are fixest's.
func (g Regression) clustered(ctx context.Context) (Errors, error) {
	s, width := g.Solution, g.Data.Layout.Width()
	ways := g.newClusterings()
	cells := spool.NewSorter(newRecorder(g.Data.Layout).width, g.Data.SpareMemory())
	defer cells.Close()
	if err := g.sumClusters(ctx, ways, cells); err != nil {
		return Errors{}, err
	}
	for _, way := range ways {
		for _, seen := range way.seen {
			if seen {
				way.count++
			}
		}
	}
	fewest := slices.MinFunc(ways, func(a, b *clustering) int { return a.count - b.count })
	count := float64(fewest.count)
	if count < 2 {
		return Errors{}, g.Data.Fault("the cluster column %s has only one value; clustered errors need many", read.Quote(fewest.Name))
	}
	errors := Errors{DF: count - 1, Kind: "cluster:" + joinNames(ways, ",", strings.Clone)}
	if s.ResidualDF() <= 0 {
		return errors, nil
	}
	// Effects that are nested in the clusters do not count against the residual df: G/(G − 1) allows for them.
	factor := count / (count - 1) * float64(s.Rows-1) / (s.ResidualDF() + float64(g.nested(ways)))
	meat := newMeat(g.Data.Layout)
	confined := make([]bool, width)
	for _, way := range ways {
		for sums := range slices.Chunk(way.sums, width) {
			meat.addSquare(sums, factor)
		}
		for j, own := range way.owners.confinedColumns() {
			confined[j] = confined[j] || own
		}
	}
	if len(ways) > 1 {
		if err := g.addCells(ctx, meat, cells, -factor); err != nil {
			return errors, err
		}
	}
	sum := meat.sum()
	errors.takeClustered(g, sum, ways, confined)
	if len(ways) == 1 {
		errors.Covariance.ShareClusters(slices.Chunk(ways[0].sums, width), factor)
	} else {
		errors.Covariance.ShareMeat(sum)
	}
	if count < fewClusters {
		errors.Warnings = append(errors.Warnings, fmt.Sprintf(
			"there are only %v clusters of %s, so the clustered errors are rough, and tend to be too small; they need %d clusters or more",
			count, read.Quote(fewest.Name), fewClusters))
	}
	return errors, nil
}

func joinNames(ways []*clustering, separator string, spell func(string) string) string {
	var names []string
	for _, way := range ways {
		names = append(names, spell(way.Name))
	}
	return strings.Join(names, separator)
}

// takeClustered sets the errors from a meat. The confined columns get none.
func (e *Errors) takeClustered(g Regression, meat linear.Gram, ways []*clustering, confined []bool) {
	s := g.Solution
	sandwich := s.Sandwich(meat, g.Data.Threads)
	var shown []int
	for j, estimate := range s.Estimates {
		if !math.IsNaN(estimate) && !confined[j] && (j > 0 || g.Effects == nil) {
			shown = append(shown, j)
		}
	}
	if len(ways) > 1 && sandwich.Mend(shown) {
		e.Warnings = append(e.Warnings, "the two-way covariance was not positive semi-definite, as is common with few clusters, "+
			"so its negative eigenvalues were raised to 0; compare the errors with those clustered by one column")
	}
	e.takeFrom(s, sandwich)
	if withheld := e.withhold(s, confined); withheld != nil {
		e.Warnings = append(e.Warnings, fmt.Sprintf("there is no clustered error for %s, as each rests on a single cluster of %s",
			words.List(withheld), joinNames(ways, " or ", read.Quote)))
	}
	e.complete(s, sandwich, int(e.DF)) // G scores that sum to 0 have a rank of at most G − 1
}

// newClusterings returns one for each cluster column, with no rows.
func (g Regression) newClusterings() (ways []*clustering) {
	absorbed := true // as in fixest, clusters that are all effects themselves are searched for no other effect
	for _, in := range g.Data.Rules.Roles.Clusters {
		if in != (design.Input{}) {
			ways = append(ways, &clustering{Input: in, keyer: newKeyer(g.Data, in), owners: newOwners(g.Data.Layout)})
			absorbed = absorbed && slices.ContainsFunc(g.Effects, func(e Effect) bool { return slices.Equal(e.Inputs, []design.Input{in}) })
		}
	}
	for _, way := range ways {
		way.holders = make([][]owner, len(g.Effects))
		for k, effect := range g.Effects {
			if !absorbed && !slices.Contains(effect.Inputs, way.Input) {
				way.holders[k] = make([]owner, effect.Size)
			}
		}
	}
	return ways
}

// sumClusters makes the pass. With two columns, it also keeps the records, for their cells.
func (g Regression) sumClusters(ctx context.Context, ways []*clustering, cells *spool.Sorter) error {
	l := g.Data.Layout
	c := newRecorder(l)
	keyers := [keys]*keyer{ways[0].keyer, {position: -1}}
	if len(ways) > 1 {
		keyers[1] = ways[1].keyer
	}
	var searched []Effect // the effects, if any may prove to be nested
	if slices.ContainsFunc(ways, (*clustering).searches) {
		searched = g.Effects
	}
	return g.eachRecord(ctx, keyers, func() watcher {
		own := make([]*owners, len(ways))
		for i := range own {
			own[i] = newOwners(l)
		}
		absorbed := make([][]int32, len(searched)) // the levels of the piece's rows
		var dictionaries []*design.Dictionary
		take := func(b rows.Block) {
			dictionaries = b.Values.Dictionaries
			for i, way := range ways {
				own[i].add(b.Rows, b.Encoder.Arguments, b.Values.Levels[way.position])
			}
			for k := range absorbed {
				absorbed[k] = append(absorbed[k], b.Absorbed[k]...)
			}
		}
		commit := func(records []float64) error {
			for i, way := range ways {
				if most := g.Data.Rules.MostLevels(way.Input); len(way.levels.Levels) > most {
					return g.Data.PastLimit("the column %s has more than the limit of %s values; use a coarser one",
						read.Quote(way.Name), words.Whole(most))
				}
				way.add(c, records, i, absorbed)
				way.owners.merge(own[i], func(id int32) int32 { return way.id(dictionaries[way.position], id) })
			}
			for k := range absorbed {
				absorbed[k] = absorbed[k][:0]
			}
			if len(ways) == 1 {
				return nil
			}
			return cells.Add(records)
		}
		return watcher{take, commit}
	})
}

// add takes in some records, of which one key is the cluster, and their levels in the absorbed effects.
func (c *clustering) add(reader *recorder, records []float64, key int, absorbed [][]int32) {
	width := reader.Width()
	clusters := len(c.levels.Levels)
	if clusters*width > cap(c.sums) {
		c.sums = append(make([]float64, 0, max(clusters*width, 2*cap(c.sums))), c.sums...)
	}
	c.sums = c.sums[:clusters*width]
	c.seen = append(c.seen, make([]bool, clusters-len(c.seen))...)
	for run := range slices.Chunk(records, 64*reader.width) {
		reader.addByKey(c.sums, run, key)
	}
	for at := key; at < len(records); at += reader.width {
		c.seen[int(records[at])] = true
	}
	for k, holders := range c.holders {
		for r := 0; c.holders[k] != nil && r < len(absorbed[k]); r++ {
			holder := &holders[absorbed[k][r]]
			holder.see(owner(records[r*reader.width+key]) + 1)
			if *holder == several {
				c.holders[k] = nil
			}
		}
	}
}

// nested counts the parameters of the categories and absorbed effects whose every level lies in one cluster.
func (g Regression) nested(ways []*clustering) (count int) {
	for k, effect := range g.Effects {
		holds := func(way *clustering) bool { return way.holders[k] != nil || slices.Contains(effect.Inputs, way.Input) }
		if slices.ContainsFunc(ways, holds) {
			count += effect.Levels - 1
		}
	}
	return count + ways[0].owners.nestedColumns(g.Solution.Estimates, ways[len(ways)-1].owners)
}

// addCells adds the meat of the rows that share both their clusters.
func (g Regression) addCells(ctx context.Context, meat *meat, cells *spool.Sorter, factor float64) error {
	c := newRecorder(g.Data.Layout)
	sums := make([]float64, c.Width())
	var cell [keys]float64
	err := cells.Each(ctx, func(record []float64) {
		if cell != [keys]float64(record) {
			meat.addSquare(sums, factor)
			clear(sums)
			cell = [keys]float64(record)
		}
		c.add(sums, record, 1)
	})
	meat.addSquare(sums, factor)
	return err
}

// withhold removes the errors of the confined columns, and any that are only rounding, and returns their names.
// Residuals sum to 0 along a term that lies within one cluster, and so tell nothing of its error.
func (e *Errors) withhold(s *linear.Solution, confined []bool) (withheld []string) {
	names := s.Layout.Names()
	classic := s.StdErrors()
	for j, stdError := range e.StdErrors {
		hidden := j == 0 && s.Layout.Absorbed != nil // the constant, which is then the mean effect
		if !hidden && (confined[j] && !math.IsNaN(stdError) || stdError < 1e-6*classic[j]) {
			e.StdErrors[j] = math.NaN()
			withheld = append(withheld, names[j])
		}
	}
	return withheld
}
