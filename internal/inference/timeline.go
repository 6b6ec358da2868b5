package inference

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/spool"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// timeline is how the rows follow one another: as one series, or as one for each unit of a panel.
type timeline struct {
	// The zero time is the order of the rows, and the zero unit makes one series.
	time, unit design.Input
	// periods holds the distinct times of a panel, in order. Lags count these, so a unit's gaps count too.
	periods  []float64
	warnings []string
	units    *keyer
}

// newTimeline settles the time and the unit.
// Where times repeat, the unit is the one named, or else the absorbed column with the most levels.
func (g Regression) newTimeline(ctx context.Context) (*timeline, error) {
	roles := g.Data.Rules.Roles
	line := &timeline{time: roles.Time, unit: roles.Unit}
	if line.time == (design.Input{}) {
		if line.unit != (design.Input{}) || g.Effects != nil && g.Data.Time != rows.RowOrder {
			return nil, g.Data.Fault("--se hac finds no column of dates or periods, and needs one to keep its lags within a unit; " +
				"name it, as in --se hac:time=COLUMN, or say --se hac:time=rows for one series in the order of the rows")
		}
		return line, nil
	}
	periods, inOrder, err := g.periods(ctx, line.unit != design.Input{})
	if err != nil || periods == nil {
		return line, err
	}
	time := read.Quote(line.time.Name)
	line.unit = cmp.Or(line.unit, g.likelyUnit())
	switch {
	case line.unit != design.Input{} && len(periods) < 2:
		return nil, g.Data.Fault("--se hac needs several periods, but %s has one value; name another column, as in --se hac:time=COLUMN", time)
	case line.unit != design.Input{}:
		line.periods = periods
	case inOrder:
		line.time = design.Input{}
		line.warnings = []string{"several rows share a value of " + time + ", and --se hac took them as one series, in their order; " +
			"if they are units of a panel, name those, as in --se hac:unit=COLUMN, and otherwise say --se hac:time=rows"}
	default:
		return nil, g.Data.Fault("several rows share a value of %s, as in a panel, and --se hac must not run across its units; "+
			"name them, as in --se hac:unit=COLUMN, or say --se hac:time=rows for one series in the order of the rows", time)
	}
	return line, nil
}

func (g Regression) likelyUnit() (unit design.Input) {
	most := 0
	for _, effect := range g.Effects {
		if in := effect.Inputs[0]; len(effect.Inputs) == 1 && in.Name != "" && in.Name != g.Data.Rules.Roles.Time.Name && effect.Levels > most {
			unit, most = in, effect.Levels
		}
	}
	return unit
}

// periods returns the distinct times, if any repeats or they are wanted anyway, and whether the rows are in their order, either way.
func (g Regression) periods(ctx context.Context, wanted bool) (periods []float64, inOrder bool, err error) {
	position := g.Data.Rules.Position(g.Data.Rules.Roles.Time)
	times := spool.NewSorter(keys, g.Data.SpareMemory())
	defer times.Close()
	last := math.NaN()
	var rises, falls bool
	var records []float64
	seen := map[float64]bool{} // a few, which spares a panel most of the sorting
	err = g.Data.EachBlock(ctx, rows.Pass{Serial: true}, design.Fitting, func() rows.BlockWorker {
		return rows.BlockWorker{Take: func(b rows.Block) error {
			records = records[:0]
			for _, time := range b.Values.Numbers[position][:b.N] {
				rises, falls = rises || time > last, falls || time < last
				last = time
				if seen[time] {
					wanted = true
					continue
				}
				if len(seen) < 1<<12 {
					seen[time] = true
				}
				records = append(records, time, 0)
			}
			return times.Add(records)
		}}
	})
	if err == nil && !wanted {
		last = math.NaN()
		err = times.Each(ctx, func(record []float64) {
			wanted = wanted || record[0] == last
			last = record[0]
		})
	}
	if err == nil && wanted {
		err = times.Each(ctx, func(record []float64) {
			if periods == nil || record[0] != periods[len(periods)-1] {
				periods = append(periods, record[0])
			}
		})
	}
	return periods, !rises || !falls, err
}

func (t *timeline) described() *summary.Timeline {
	return &summary.Timeline{Time: t.time.Name, Unit: t.unit.Name}
}

// sort makes a pass for the records, by unit and time. Rows with no time keep their order.
func (t *timeline) sort(ctx context.Context, g Regression, records *spool.Sorter) error {
	t.units = newKeyer(g.Data, t.unit)
	return g.eachRecord(ctx, [keys]*keyer{t.units, newKeyer(g.Data, t.time)}, func() watcher { return watcher{commit: records.Add} })
}

// each moves a window over the records, and empties it after each unit.
func (t *timeline) each(ctx context.Context, g Regression, records *spool.Sorter, w *window) error {
	unit, period := 0.0, -1.0
	var repeated error
	err := records.Each(ctx, func(record []float64) {
		if record[0] != unit {
			w.advance(math.Inf(1))
			unit, period = record[0], -1
		}
		next := period + 1
		if t.periods != nil {
			rank, _ := slices.BinarySearch(t.periods, record[1])
			next = float64(rank)
		}
		if next == period && repeated == nil {
			repeated = g.Data.Fault("--se hac needs one row for each unit and time, but %s %s has several with one value of %s; "+
				"name other columns, as in --se hac:time=COLUMN,unit=COLUMN, or cluster the errors",
				t.unit.Name, read.Quote(t.units.levels.Levels[int(unit)]), read.Quote(t.time.Name))
		}
		if repeated == nil {
			w.enter(record, next)
		}
		period = next
	})
	w.advance(math.Inf(1))
	return cmp.Or(err, repeated)
}
