package batches

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"
)

const count = 20_000

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachStore runs a test on the rows x = (i, −i), y = i, weight = 2i.
func eachStore(t *testing.T, test func(t *testing.T, s *Store[float32])) {
	for name, budget := range map[string]int64{"memory": 1 << 30, "spooled": 10_000} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("TMPDIR", dir)
			s := New[float32](2, true, budget)
			for i := 0.0; i < count; i += 2 {
				must(t, s.Append([]float64{i, -i, i + 1, -i - 1}, []float64{i, i + 1}, []float64{2 * i, 2*i + 2}))
			}
			files, err := os.ReadDir(dir)
			must(t, err)
			if s.Spooled() != (name == "spooled") || len(files) > 0 && runtime.GOOS != "windows" {
				t.Errorf("spooled is %v, with files %v", s.Spooled(), files)
			}
			test(t, s)
			must(t, s.Close())
		})
	}
}

func positions(t *testing.T, b Block[float32]) (all []int) {
	for i := range b.Len() {
		x, y, weight := b.Row(i)
		if !slices.Equal(x, []float32{y, -y}) || weight != 2*y {
			t.Fatalf("row %v came with %v and weight %v", y, x, weight)
		}
		all = append(all, int(y))
	}
	return all
}

func epoch(t *testing.T, r *Reader[float32], shuffle bool) (all []int) {
	must(t, r.Epoch(t.Context(), shuffle, 100, func(b Block[float32]) error {
		all = append(all, positions(t, b)...)
		return nil
	}))
	return all
}

func TestEpochsVisitEveryRowOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store[float32]) {
		r := s.NewReader(1)
		first := epoch(t, r, true)
		second := epoch(t, r, true)
		ordered := epoch(t, r, false)
		if len(ordered) != count || !slices.IsSorted(ordered) || !slices.Equal(slices.Sorted(slices.Values(first)), ordered) {
			t.Error("an epoch lost or reordered rows")
		}
		if slices.Equal(first, second) || !slices.Equal(first, epoch(t, s.NewReader(1), true)) {
			t.Error("shuffles must differ by epoch and repeat by seed")
		}
		for batch := range slices.Chunk(first, 200) {
			var sum float64
			for _, i := range batch {
				sum += float64(i)
			}
			if mean := sum / 200 / count; math.Abs(mean-0.5) > 0.15 {
				t.Errorf("a batch of sorted rows has its mean at %.2f of the range", mean)
			}
		}
	})
}

func TestHoldOutAndRestPartitionTheRows(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store[float32]) {
		sample := s.Sample(3000, 7)
		held, err := s.Pick(sample)
		must(t, err)
		rest := s.Without(sample)
		all := slices.Concat(epoch(t, rest.NewReader(1), true), positions(t, held))
		slices.Sort(all)
		if rest.Rows() != count-3000 || !slices.Equal(all, epoch(t, s.NewReader(1), false)) {
			t.Errorf("%d rows remain, %d in all", rest.Rows(), len(all))
		}
	})
}

func TestFaults(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store[float32]) {
		ctx, cancel := context.WithCancel(t.Context())
		blocks := 0
		defer cancel()
		err := s.NewReader(1).Epoch(ctx, true, 10, func(Block[float32]) error {
			blocks++
			cancel()
			return nil
		})
		if !errors.Is(err, context.Canceled) || blocks != 1 {
			t.Errorf("cancelled: %v after %d blocks", err, blocks)
		}
		if err := s.Append([]float64{1}, []float64{1}, []float64{1}); !errors.Is(err, ErrShape) {
			t.Errorf("a short row: %v", err)
		}
	})
}

func TestMapCopiesAView(t *testing.T) {
	for _, budget := range []int64{0, 1 << 20} {
		s := New[float32](1, true, budget)
		if err := s.Append([]float64{1, 2, 3}, []float64{10, 20, 30}, []float64{4, 5, 6}); err != nil {
			t.Fatal(err)
		}
		mapped, err := s.Without([]int{1}).Map(t.Context(), func(x []float64, y float64) float64 { x[0]++; return -y })
		if err != nil {
			t.Fatal(err)
		}
		got, err := mapped.Pick([]int{1})
		if err != nil || mapped.Rows() != 2 || mapped.Spooled() != s.Spooled() || !slices.Equal(got.Record(0), []float32{4, -30, 6}) {
			t.Errorf("budget %d: the last of %d rows is %v, %v", budget, mapped.Rows(), got, err)
		}
		if err := errors.Join(mapped.Close(), s.Close()); err != nil {
			t.Error(err)
		}
	}
}
