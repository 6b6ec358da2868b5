package rows_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/rows/rowstest"
	"github.com/regress/regress/table"
)

// longText is a stream too long to be kept, of several pieces. It has missing
// cells, weights of 0, whole blocks with no usable row, and levels that come late.
var longText = sync.OnceValue(func() string {
	data := numtest.Random(8, 70_000)
	for r := range data.Rows {
		switch {
		case r%17 == 0 || r/2000 == 9:
			data.Numbers["x"][r] = math.NaN()
		case r%23 == 0:
			data.Numbers["w"][r] = 0
		case r%29 == 0:
			data.Levels["g"][r] = ""
		case r%31 == 0:
			data.Levels["g"][r] = fmt.Sprint("late", 9-r/10_000)
		}
	}
	return rowstest.CSV(data, "y", "x", "w", "g", "id")
})

func fileOf(t *testing.T, text string) table.Source {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.csv")
	numtest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return table.File(path)
}

// pipe can be read only once, and counts its bytes.
type pipe struct {
	reader io.Reader
	bytes  int
}

func (p *pipe) Read(dst []byte) (int, error) {
	n, err := p.reader.Read(dst)
	p.bytes += n
	return n, err
}

func pipeOf(text string) table.Source {
	return table.Reader("the pipe", &pipe{reader: strings.NewReader(text)})
}

func longJob(source table.Source, passes rows.Passes) rowstest.Job {
	job := rowstest.Job{Source: source, Formula: "y ~ x + g", Weights: "w", Threads: 3, Needs: rows.Needs{Reweights: passes}}
	job.Request = rows.Request{Related: rows.Related{Clusters: []string{"id"}}, Folding: rows.Folding{Validate: true, K: 3}}
	return job
}

// seenRow is all that a pass shows of a row of longJob.
type seenRow struct {
	index        int64
	x, y, weight float64
	g, id        string
	level        int32 // g, as the layout numbers it
}

// seen returns the rows of some folds, in the order of their commits.
func seen(t *testing.T, d *rows.Data, folds fold.Set) (all []seenRow) {
	t.Helper()
	at := func(name string) int {
		return slices.IndexFunc(d.Rules.Inputs, func(in design.Input) bool { return in.Name == name })
	}
	x, y := at("x"), at("y")
	g, id := at("g"), at("id")
	numtest.Must(t, d.EachBlock(t.Context(), rows.Pass{Folds: folds}, design.Fitting, func() rows.BlockWorker {
		var own []seenRow
		take := func(b rows.Block) error {
			v := b.Values
			if extent := v.Extents[x]; extent.Low > slices.Min(v.Numbers[x]) || extent.High < slices.Max(v.Numbers[x]) {
				return fmt.Errorf("the extent %v does not cover its block", extent)
			}
			for r := range v.N {
				own = append(own, seenRow{
					v.Index(r), v.Numbers[x][r], v.Numbers[y][r], v.Weight(r),
					v.Dictionaries[g].Levels[v.Levels[g][r]], v.Dictionaries[id].Levels[v.Levels[id][r]], b.Levels[0][r],
				})
			}
			return nil
		}
		return rows.BlockWorker{Take: take, Commit: func() error {
			all = append(all, own...)
			own = nil
			return nil
		}}
	}))
	return all
}

// ownWeights reweights each row by the weight that it has.
func ownWeights() rows.Reweigher {
	return rows.Reweigher{Weigh: func(b rows.Block) (weights, _ []float64) { return b.Weights, nil }}
}

func reweightedBits(t *testing.T, d *rows.Data) linear.Saved {
	t.Helper()
	moments, err := d.Reweighted(t.Context(), nil, design.FittingExtended, ownWeights)
	numtest.Must(t, err)
	return moments.Save(d.Layout.Levels)
}

func TestTheCacheGivesTheRowsAndBitsOfTheTable(t *testing.T) {
	file := fileOf(t, longText())
	uncached := longJob(file, rows.OnePass).Sum(t)
	if inMemory, inFile := uncached.CachedPieces(); inMemory+inFile > 0 {
		t.Fatal("one more pass over a file needs no cache")
	}
	some := fold.Set{true, false, true}
	wantAll, wantSome := seen(t, uncached, nil), seen(t, uncached, some)
	wantBits := reweightedBits(t, uncached)
	if int64(len(wantAll)) != uncached.Rows(nil) || int64(len(wantSome)) != uncached.Rows(some) {
		t.Fatalf("the table gave %d rows, and %d in two folds", len(wantAll), len(wantSome))
	}
	for name, c := range map[string]struct {
		source           table.Source
		passes           rows.Passes
		threads          int
		memory           int64
		inMemory, inFile bool
	}{
		"in memory":        {file, rows.ManyPasses, 1, 0, true, false},
		"partly in a file": {file, rows.ManyPasses, 4, 1 << 20, true, true},
		"all in a file":    {file, rows.ManyPasses, 2, 1, false, true},
		"from a pipe":      {pipeOf(longText()), rows.OnePass, 3, 1 << 20, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			job := longJob(c.source, c.passes)
			job.Threads = c.threads
			job.Request.Memory = c.memory
			d := job.Sum(t)
			d.Table = nil // so that only the cache can serve
			if inMemory, inFile := d.CachedPieces(); inMemory > 0 != c.inMemory || inFile > 0 != c.inFile {
				t.Errorf("%d pieces are in memory, and %d in the file", inMemory, inFile)
			}
			if !slices.Equal(seen(t, d, nil), wantAll) || !slices.Equal(seen(t, d, some), wantSome) {
				t.Error("the rows differ")
			}
			if !reflect.DeepEqual(reweightedBits(t, d), wantBits) {
				t.Error("the moments differ")
			}
		})
	}
}

func TestEveryCopyOfTheRowsEndsAPassAlike(t *testing.T) {
	file := fileOf(t, longText())
	sampled := longJob(rowstest.Source(numtest.Random(9, 600)), rows.NoPass).Sum(t)
	if !sampled.SampleIsAll() {
		t.Fatal("the sample lacks some rows")
	}
	for name, d := range map[string]*rows.Data{
		"the table":  longJob(file, rows.NoPass).Sum(t),
		"the cache":  longJob(file, rows.ManyPasses).Sum(t),
		"the sample": sampled,
	} {
		pass := func(ctx context.Context, take func(*design.Values) error) error {
			return d.Each(ctx, rows.Pass{}, func() dataset.Worker { return dataset.Worker{Take: take} })
		}
		var count atomic.Int64
		err := pass(t.Context(), func(v *design.Values) error {
			count.Add(int64(v.N))
			return nil
		})
		if err != nil || count.Load() != d.Tally.Rows {
			t.Errorf("%s, with no commit: got %d rows, and %v", name, count.Load(), err)
		}

		// The first piece fails only at its last blocks, and so after the others have.
		last := min(d.Tally.Rows/2, 5120)
		err = pass(t.Context(), func(v *design.Values) error {
			if v.First >= last {
				return fmt.Errorf("at %d", v.First)
			}
			return nil
		})
		if want := fmt.Sprint("at ", kernel.RoundUp(int(last), read.BlockRows)); err == nil || err.Error() != want {
			t.Errorf("%s: got the error %v, want %q", name, err, want)
		}

		ctx, cancel := context.WithCancel(t.Context())
		err = pass(ctx, func(*design.Values) error {
			cancel()
			return nil
		})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: got %v", name, err)
		}
	}
}

func TestAFailedPassLeavesNoCache(t *testing.T) {
	training, err := longJob(fileOf(t, longText()+"1,1,-1,g00,id00\n"), rows.ManyPasses).Survey(t)
	numtest.Must(t, err)
	_, err = training.Sum(t.Context(), training.Demands, rows.TenDigits)
	if inMemory, inFile := training.CachedPieces(); !errors.Is(err, read.ErrBadCell) || inMemory+inFile > 0 {
		t.Errorf("got %v, and %d cached pieces", err, inMemory+inFile)
	}
}

func TestACacheWithNoRoomOnDiskSaysSo(t *testing.T) {
	job := longJob(rowstest.Source(numtest.Random(9, 100)), rows.ManyPasses)
	job.Request.Memory = 1
	absent := filepath.Join(t.TempDir(), "absent")
	t.Setenv("TMPDIR", absent)
	t.Setenv("TMP", absent)
	if _, err := job.TrySum(t); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "temporary file") {
		t.Errorf("got %v", err)
	}
}
