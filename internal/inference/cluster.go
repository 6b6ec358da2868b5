package inference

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
	"github.com/regress/regress/internal/rows"
)

// fewClusters is the number under which clustered errors are known to be too small.
const fewClusters = 30

// Clustered returns the errors of Liang and Zeger, which allow any correlation
// within a cluster. The small-sample factor and the degrees of freedom are fixest's.
func Clustered(ctx context.Context, data *rows.Data, s *linear.Solution) (Errors, error) {
	totals, owners, err := sumScores(ctx, data, s)
	if err != nil {
		return Errors{}, err
	}
	column := data.Rules.Roles.Cluster.Name
	count := float64(totals.Len())
	if count < 2 {
		return Errors{}, data.Fault("the cluster column %s has only one value; clustered errors need many", read.Quote(column))
	}
	errors := Errors{DF: count - 1, Kind: "cluster:" + column}
	if s.Rows == int64(s.Rank) {
		return errors, nil
	}
	// Effects that are nested in the clusters do not count against the residual df: G/(G − 1) allows for them.
	df := float64(s.Rows) - float64(s.Rank-owners.nestedColumns(s.Estimates))
	factor := count / (count - 1) * float64(s.Rows-1) / df
	sandwich := s.Sandwich(outerProducts(totals.Sums, s.Layout.Width(), factor), data.Threads)
	errors.takeFrom(s, sandwich)
	if withheld := errors.withhold(s, owners.confinedColumns()); withheld != nil {
		errors.Warnings = append(errors.Warnings, fmt.Sprintf(
			"there is no clustered error for %s, as each rests on a single cluster of %s", words.List(withheld), read.Quote(column)))
	}
	errors.complete(s, sandwich, totals.Len()-1) // G scores that sum to 0 have a rank of at most G − 1
	errors.Covariance.ShareClusters(totals.Sums, factor)
	if count < fewClusters {
		errors.Warnings = append(errors.Warnings, fmt.Sprintf(
			"there are only %v clusters of %s, so the clustered errors are rough, and tend to be too small; they need %d clusters or more",
			count, read.Quote(column), fewClusters))
	}
	return errors, nil
}

// sumScores returns Σ weight·residual·column for each cluster, and the parts of the model that lie within one.
func sumScores(ctx context.Context, data *rows.Data, s *linear.Solution) (*rows.Totals, *owners, error) {
	cluster := data.Rules.Roles.Cluster
	input := data.Rules.Position(cluster)
	newResiduals := s.Residuals()
	all := newOwners(data.Layout)
	names := design.NewDictionary()
	totals, err := data.ReweightedTotals(ctx, cluster, func() rows.Reweigher {
		residuals := newResiduals()
		own := newOwners(data.Layout)
		var ownNames *design.Dictionary
		return rows.Reweigher{
			Weigh: func(b rows.Block) (weights, _ []float64) {
				ownNames = b.Values.Dictionaries[input]
				own.add(b.Rows, b.Encoder.Arguments, b.Values.Levels[input])
				return scores(data.Layout, residuals.Of(b.Rows), b.Rows), nil
			},
			Commit: func() {
				all.merge(own, func(id int32) int32 { return names.Add(ownNames.Levels[id]) })
			},
		}
	})
	return totals, all, err
}

// outerProducts returns factor·Σ v·vᵀ over some vectors.
func outerProducts(vectors [][]float64, width int, factor float64) linear.Gram {
	sum := linear.NewGram(width)
	zeros := make([]float64, width)
	for _, vector := range vectors {
		for j, element := range vector {
			if element != 0 {
				kernel.AddScaledDD(sum.Row(j), dd.Vector{Hi: vector, Lo: zeros}, dd.Product(element, factor))
			}
		}
	}
	return sum
}

// withhold removes the errors of the confined columns, and any that are only rounding, and returns their names.
// Residuals sum to 0 along a term that lies within one cluster, and so tell nothing of its error.
func (e *Errors) withhold(s *linear.Solution, confined []bool) (withheld []string) {
	names := s.Layout.Names()
	classic := s.StdErrors()
	for j, stdError := range e.StdErrors {
		if confined[j] && !math.IsNaN(stdError) || stdError < 1e-6*classic[j] {
			e.StdErrors[j] = math.NaN()
			withheld = append(withheld, names[j])
		}
	}
	return withheld
}
