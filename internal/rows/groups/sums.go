package groups

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
)

// Summing asks a split to sum each group's moments as it reads, in place of keeping its rows. The zero value does not.
type Summing struct {
	// Design is one that the split [CanSum].
	Design *design.Design
	// Few is the most groups for which the rows are kept after all.
	Few int
}

// CanSum reports whether a design of plain numbers suits [Summing].
func CanSum(d *design.Design) bool {
	const mostInputs = 63 // and the weights have a bit each in a loss
	isLevels := func(in design.Input) bool { return !in.Kind.Numeric() }
	numbers := !slices.ContainsFunc(d.Inputs, isLevels) && design.FirstLag(d.Inputs) == ""
	return numbers && len(d.Inputs) <= mostInputs && d.Groups[0].Width <= linear.MaxManyWidth
}

// Settler reports whether the moments in a group's bin, and the tally of its rows, have told all that is wanted of it.
type Settler func(g int, bin int32, tally *dataset.Tally) bool

// patience is how many rows may bring no new group before a few are taken to be all.
const patience = 1 << 15

var errFew = errors.New("the groups are few")

// sums is what the summing pass has learned of each bin.
type sums struct {
	Summing
	rules   design.Rules
	moments *linear.Many
	losses  []*design.Losses // nil where no chosen row was left out
	odd     []bool           // some row was not summed, and only a pass of its own can say why
	stale   int              // the rows since the last new group
}

// sum makes the pass, and reports whether it served. If not, the split is as it was.
// An error may be one group's alone, so it is left for the pass that keeps the rows to find.
func (s *Split) sum(ctx context.Context, summing Summing) bool {
	all := &sums{Summing: summing, moments: linear.NewMany(summing.Design)}
	all.rules = design.RulesFor([]*design.Design{summing.Design}, design.Roles{})
	all.rules.NA, all.rules.By = s.NA, s.Names()
	tally, err := s.data.Run(ctx, dataset.Pass{Rules: all.rules, Extra: s.keyFields}, func(*design.Filter) dataset.Worker {
		w := &summer{sums: all, numberer: newNumberer(s), encoder: summing.Design.NewEncoder(all.rules.Inputs, design.Fitting)}
		return dataset.Worker{Take: w.take, Commit: w.commit}
	})
	if err != nil || s.groupCount() <= summing.Few {
		s.names = design.NewDictionary()
		s.all, s.sizes = nil, nil
		return false
	}
	for bin := range s.sizes {
		s.sizes[bin] += all.moments.Rows(int32(bin))
	}
	s.Tally, s.sums = tally, all
	return true
}

// summer is one thread's part in summing.
type summer struct {
	*sums
	numberer
	encoder *design.Encoder

	// These are since the last commit. The rows are counted among all those that have ids.
	records linear.Records
	kept    []int32 // the rows that have records
	lost    []loss
}

// loss is a row that meets the table's condition, and was not summed.
type loss struct {
	row int32
	// lacks has a bit for each missing input. With none, the row had a weight of 0, unless it is odd.
	lacks uint64
	odd   bool
}

func (w *summer) take(v *design.Values) error {
	first := int32(len(w.ids))
	w.number(v.Block.Columns[len(w.rules.Inputs):])
	if v.N < len(v.Chosen) {
		w.noteLosses(v, first)
	}
	if v.N == 0 {
		return nil
	}
	rows, err := w.encoder.Encode(v)
	if err != nil { // it fails only one group, whose own pass will find it
		for _, r := range v.Kept {
			w.lost = append(w.lost, loss{row: first + r, odd: true})
		}
		return nil
	}
	w.moments.Append(&w.records, rows)
	for _, r := range v.Kept {
		w.kept = append(w.kept, first+r)
	}
	return nil
}

// noteLosses finds why each chosen row that was not kept was left out.
func (w *summer) noteLosses(v *design.Values, first int32) {
	kept, columns := v.Kept, v.Block.Columns
	weights := w.rules.Position(w.rules.Roles.Weights)
	for _, r := range v.Chosen {
		if len(kept) > 0 && kept[0] == r {
			kept = kept[1:]
			continue
		}
		own := loss{row: first + r}
		for i := range w.rules.Inputs {
			if math.IsNaN(columns[i].Numbers[r]) {
				own.lacks |= 1 << i
			}
		}
		weightless := weights >= 0 && columns[weights].Numbers[r] == 0
		own.odd = w.rules.Guarded() || own.lacks == 0 && !weightless
		w.lost = append(w.lost, own)
	}
}

func (w *summer) commit() error {
	known := len(w.split.all)
	if err := w.share(); err != nil {
		return err
	}
	count := len(w.split.all)
	w.stale += len(w.ids)
	if count > known {
		w.stale = 0
	}
	if count <= w.Few && w.stale >= patience {
		return errFew
	}
	w.moments.Grow(count)
	w.losses = append(w.losses, make([]*design.Losses, count-known)...)
	w.odd = append(w.odd, make([]bool, count-known)...)

	for _, own := range w.lost {
		w.countLoss(w.ids[own.row], own)
	}
	w.moments.Add(w.keptBins(), &w.records)
	w.ids, w.kept = w.ids[:0], w.kept[:0]
	w.lost = w.lost[:0]
	w.records.Clear()
	return nil
}

// keptBins returns the bin of each record, and counts the other rows. The moments count these.
func (w *summer) keptBins() []int32 {
	if len(w.kept) == len(w.ids) {
		return w.ids
	}
	bins := w.ids[:0]
	for row, bin := range w.ids {
		if k := len(bins); k < len(w.kept) && int(w.kept[k]) == row {
			bins = append(bins, bin)
		} else {
			w.split.sizes[bin]++
		}
	}
	return bins
}

func (s *sums) countLoss(bin int32, row loss) {
	if row.odd {
		s.odd[bin] = true
		return
	}
	if s.losses[bin] == nil {
		s.losses[bin] = new(design.NewLosses(len(s.rules.Inputs)))
	}
	own := s.losses[bin]
	if row.lacks == 0 {
		own.ZeroWeights++
		return
	}
	own.Rows++
	for i := range own.ByInput {
		own.ByInput[i] += int64(row.lacks >> i & 1)
	}
}

// Settle offers each group's moments to one thread's Settler, and then keeps the rows of the groups
// that are not settled, which are all that [Split.Each] visits. It does nothing unless the split has summed.
func (s *Split) Settle(ctx context.Context, newSettler func(*linear.Many) Settler) error {
	if s.sums == nil {
		return nil
	}
	const turnGroups = 256
	s.settled = make([]bool, len(s.all))
	err := parallel.For(s.data.Threads, (len(s.Groups)+turnGroups-1)/turnGroups, func(turn int) error {
		settle, none := newSettler(s.sums.moments), s.newTally()
		var tally dataset.Tally
		for g := turn * turnGroups; g < min((turn+1)*turnGroups, len(s.Groups)); g++ {
			bin := int32(s.Groups[g].bin)
			tally = *none
			if s.count(&tally, bin) {
				s.settled[bin] = tally.Seen() == tally.Losses.Unmet || settle(g, bin, &tally)
			}
		}
		return ctx.Err()
	})
	if bin, found := s.names.Find(Name(nil)); found {
		tally := s.newTally()
		s.settled[bin] = s.count(tally, bin)
		s.keyless = tally.Seen() - tally.Losses.Unmet
	}
	s.sums = nil
	if err == nil && slices.Contains(s.settled, false) {
		_, err = s.storeOf(ctx, s.pass.Extra)
	}
	return err
}

func (s *Split) newTally() *dataset.Tally {
	tally := dataset.NewTally(s.sums.rules.Inputs)
	tally.Where = s.data.Where
	return tally
}

// count gives a tally of no rows those of a bin, and reports whether they are all accounted for.
func (s *Split) count(tally *dataset.Tally, bin int32) bool {
	tally.Rows = s.sums.moments.Rows(bin)
	if own := s.sums.losses[bin]; own != nil {
		tally.Losses = *own
	}
	tally.Losses.Unmet = s.sizes[bin] - tally.Seen()
	return !s.sums.odd[bin]
}

func (s *Split) isSettled(bin int) bool { return bin < len(s.settled) && s.settled[bin] }

// groupCount leaves out the bin of the rows that lack a level.
func (s *Split) groupCount() int {
	if _, found := s.names.Find(Name(nil)); found {
		return len(s.all) - 1
	}
	return len(s.all)
}
