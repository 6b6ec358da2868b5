package pieces

import (
	"cmp"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// Row is a row of a sample. Each row draws a lot, evenly from 0 to 1, and a
// sample keeps the lowest; so the lowest of several samples are fair to all their rows.
type Row struct {
	Lot  float64 `json:"lot"`
	Fold string  `json:"fold"`
	// Numbers and Levels hold the inputs of each sort, in order.
	Numbers []float64 `json:"numbers"`
	Levels  []string  `json:"levels,omitempty"`
}

// draw gives lots to the rows of a piece's sample, as though they had drawn its lowest.
func (p *Plan) draw(summed *dataset.PassTotals, scheme *fold.Scheme, names []string, salt uint64) (rows []Row) {
	share, splitter := float64(summed.Sample.Len())/float64(summed.Rows), fold.NewSplitter(scheme)
	for v := range summed.Sample.Blocks(p.rules) {
		for r, k := range splitter.Folds(v) {
			row := Row{Lot: share * float64(design.Mix(design.Mix(uint64(v.Index(r)))^salt)) / (1 << 64), Fold: names[k]}
			for i, in := range p.rules.Inputs {
				if in.Kind.Numeric() {
					row.Numbers = append(row.Numbers, v.Numbers[i][r])
				} else {
					row.Levels = append(row.Levels, v.Dictionaries[i].Levels[v.Levels[i][r]])
				}
			}
			rows = append(rows, row)
		}
	}
	return p.lowest(rows)
}

func (p *Plan) lowest(rows []Row) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Lot, b.Lot) })
	return rows[:min(len(rows), p.sampleRows())]
}

// sampled returns the sample, with positions from which [fold.ByRemainder] gets their folds.
func (s *Shard) sampled(folds *design.Dictionary) *design.Sample {
	inputs := s.Plan.rules.Inputs
	numbers, levels := make([][]float64, len(inputs)), make([][]string, len(inputs))
	indices := make([]int64, len(s.sample))
	for r, row := range s.sample {
		k, _ := folds.Find(row.Fold)
		indices[r] = int64(r*len(folds.Levels)) + int64(k)
		for i, in := range inputs {
			if in.Kind.Numeric() {
				numbers[i], row.Numbers = append(numbers[i], row.Numbers[0]), row.Numbers[1:]
			} else {
				levels[i], row.Levels = append(levels[i], row.Levels[0]), row.Levels[1:]
			}
		}
	}
	return design.SampleOf(s.Plan.rules, numbers, levels, indices, int64(len(s.sample)) == s.Tally.Rows)
}
