package pieces

import (
	"cmp"
	"slices"

	"github.com/regress/regress/internal/base/nulljson"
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

// MarshalJSON writes a missing number as null.
func (r Row) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&r) }

// UnmarshalJSON is the inverse of MarshalJSON.
func (r *Row) UnmarshalJSON(data []byte) error { return nulljson.Unmarshal(data, r) }

// draw returns the rows of a piece's sample, with their lots. A sample that is some share of
// its piece stands for the rows with the lowest lots, so its own are drawn from 0 to that share.
func (p *Plan) draw(summed *dataset.PassTotals, scheme *fold.Scheme, names []string, salt uint64) (rows []Row) {
	share := float64(summed.Sample.Len()) / float64(summed.Rows)
	splitter := fold.NewSplitter(scheme)
	for v := range summed.Sample.Blocks(p.rules) {
		for r, k := range splitter.Folds(v) {
			random := design.Mix(design.Mix(uint64(v.Index(r))) ^ salt)
			row := Row{Lot: share * float64(random) / (1 << 64), Fold: names[k]}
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

// lowest sorts rows by lot, and returns as many as a shard keeps.
func (p *Plan) lowest(rows []Row) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Lot, b.Lot) })
	return rows[:min(len(rows), p.sampleRows())]
}

// sampled returns the sample, with positions from which [fold.ByRemainder] gets their folds.
func (s *Shard) sampled(folds *design.Dictionary) *design.Sample {
	inputs := s.Plan.rules.Inputs
	numbers := make([][]float64, len(inputs))
	levels := make([][]string, len(inputs))
	indices := make([]int64, len(s.sample))
	for r, row := range s.sample {
		k, _ := folds.Find(row.Fold)
		indices[r] = int64(r*len(folds.Levels)) + int64(k)
		for i, in := range inputs {
			if in.Kind.Numeric() {
				numbers[i] = append(numbers[i], row.Numbers[0])
				row.Numbers = row.Numbers[1:]
			} else {
				levels[i] = append(levels[i], row.Levels[0])
				row.Levels = row.Levels[1:]
			}
		}
	}
	complete := int64(len(s.sample)) == s.Tally.Rows
	return design.SampleOf(s.Plan.rules, numbers, levels, indices, complete)
}
