package check

import (
	"context"
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/train"
)

// fewClusters is the number under which clustered errors are known to be too small.
const fewClusters = 30

// Clustered returns the inference of Liang and Zeger, which allows any correlation
// within a cluster. The small-sample factor and the degrees of freedom are fixest's.
func (s Subject) Clustered(ctx context.Context) (train.Inference, error) {
	total, owners, err := s.sumClusters(ctx)
	if err != nil {
		return train.Inference{}, err
	}
	count := float64(len(total.touched))
	if count < 2 {
		return train.Inference{}, s.Fault("the cluster column %s has only one value; clustered errors need many", read.Quote(s.Cluster))
	}
	inference := train.Inference{ResidualDF: count - 1, Kind: "cluster:" + s.Cluster}
	if s.Fit.ResidualDF == 0 {
		return inference, nil
	}
	// Effects that are nested in the clusters cost no degrees of freedom: the clusters have paid for them.
	freedom := s.Fit.ResidualDF + float64(owners.nestedColumns(s.Fit.Estimates))
	sandwich := s.Fit.Solution.Sandwich(total.meat(count/(count-1)*float64(s.Tally.Rows-1)/freedom), s.Threads)
	inference.StdErrors = sandwich.StdErrors()
	s.withhold(&inference, owners.confinedColumns())
	s.complete(&inference, sandwich)
	if count < fewClusters {
		inference.Warnings = append(inference.Warnings, fmt.Sprintf(
			"there are only %v clusters of %s, so the clustered errors are rough, and tend to be too small; they need %d clusters or more",
			count, read.Quote(s.Cluster), fewClusters))
	}
	return inference, nil
}

// sumClusters makes the pass.
func (s Subject) sumClusters(ctx context.Context) (*clusters, *owners, error) {
	l, input := s.Candidate.Layout, s.Category(s.Cluster)
	newResiduals := s.Fit.Solution.Residuals()
	total, allOwners := &clusters{names: design.NewDictionary(), width: l.Width()}, newOwners(l)
	_, err := s.Run(ctx, dataset.Pass{Rules: s.Rules.Knowing(l)}, func(filter *design.Filter) dataset.Worker {
		encoder, ownOwners := l.NewEncoder(s.Rules.Inputs, design.FittingExtended), newOwners(l)
		own := &clusters{names: filter.Dictionaries()[input], width: l.Width()}
		residuals := newResiduals()
		return dataset.Worker{
			Take: func(v *design.Values) error {
				rows, err := encoder.Encode(v)
				if err != nil {
					return err
				}
				own.add(l, rows, v.Levels[input], s.scores(residuals.Of(rows), rows))
				ownOwners.add(rows, encoder.Arguments, v.Levels[input])
				return nil
			},
			Commit: func() error {
				total.take(own)
				allOwners.merge(ownOwners, func(cluster int32) int32 { return total.names.Add(own.names.Levels[cluster]) })
				if len(total.touched) > design.MaxLevels {
					return s.Fault("the cluster column %s has more than the limit of %s values; cluster by a coarser column, or use --se hc3",
						read.Quote(s.Cluster), words.Whole(design.MaxLevels))
				}
				return nil
			},
		}
	})
	return total, allOwners, err
}

// withhold removes the errors of the confined columns, and any that are only rounding.
// Residuals sum to 0 along a term that lies within one cluster, and so tell nothing of its error.
func (s Subject) withhold(inference *train.Inference, confined []bool) {
	var withheld []string
	names, classic := s.Candidate.Layout.Names(), s.Fit.Solution.StdErrors()
	for j, stdError := range inference.StdErrors {
		if confined[j] && !math.IsNaN(stdError) || stdError < 1e-6*classic[j] {
			inference.StdErrors[j] = math.NaN()
			withheld = append(withheld, names[j])
		}
	}
	if withheld != nil {
		inference.Warnings = append(inference.Warnings, fmt.Sprintf(
			"there is no clustered error for %s, as each rests on a single cluster of %s", words.List(withheld), read.Quote(s.Cluster)))
	}
}

// clusters holds the sum of the scores times the columns, for each cluster.
type clusters struct {
	names   *design.Dictionary
	width   int
	sums    [][]float64 // nil for a cluster with no rows
	touched []int32     // the others, in order of their first row
}

func (c *clusters) of(cluster int32) []float64 {
	if missing := int(cluster) + 1 - len(c.sums); missing > 0 {
		c.sums = append(c.sums, make([][]float64, missing)...)
	}
	if c.sums[cluster] == nil {
		c.sums[cluster], c.touched = make([]float64, c.width), append(c.touched, cluster)
	}
	return c.sums[cluster]
}

func (c *clusters) add(l *design.Layout, rows *design.Rows, clusters []int32, scores []float64) {
	for r, cluster := range clusters {
		sums := c.of(cluster)
		for e := range l.Effects {
			if j := l.Column(e, rows.Levels, r); j >= 0 {
				sums[j] += scores[r] * rows.Hi.Column(l.Effects[e].Column, rows.N)[r]
			}
		}
	}
}

func (c *clusters) take(other *clusters) {
	for _, cluster := range other.touched {
		kernel.AddScaled(c.of(c.names.Add(other.names.Levels[cluster])), other.sums[cluster], 1)
		other.sums[cluster] = nil
	}
	other.touched = other.touched[:0]
}

// meat returns the sum of the clusters' outer products, times a factor.
func (c *clusters) meat(factor float64) linear.Gram {
	meat, zeros := linear.NewGram(c.width), make([]float64, c.width)
	for _, sums := range c.sums {
		for j, sum := range sums {
			if sum != 0 {
				kernel.AddScaledDD(meat.Row(j), dd.Vector{Hi: sums, Lo: zeros}, dd.Product(sum, factor))
			}
		}
	}
	return meat
}
