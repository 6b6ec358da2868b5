package rows

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Places finds where the rows at some ascending positions came from. It scans the table as far as the last, and parses
// nothing. A long stream is gone by now, so its rows get only their numbers. Each Source is as [Training.Brief] gives it.
func (t *Training) Places(ctx context.Context, indices []int64) ([]table.Place, error) {
	places := make([]table.Place, len(indices))
	for i, index := range indices {
		places[i].Row = index + 1
	}
	if len(indices) == 0 || t.Table == nil || !t.Again && !t.Rereadable() {
		return places, nil
	}
	t.reading.Lock()
	defer t.reading.Unlock()
	err := t.Table.Scan(ctx, read.Query{Threads: t.Threads}, func() read.Worker {
		return read.Worker{Take: func(b *read.Block) error {
			i, _ := slices.BinarySearch(indices, b.First)
			for ; i < len(indices) && indices[i] < b.First+int64(b.Rows); i++ {
				places[i] = b.Place(int(indices[i] - b.First))
				places[i].Source = t.Brief(places[i].Source)
			}
			if i == len(indices) {
				return read.ErrEnough
			}
			return nil
		}}
	})
	return places, err
}

// Brief returns what a saved model may keep of a row's source: nothing for the table's first file, and the base name of a later one.
func (t *Training) Brief(source string) string {
	if source == t.Table.Name() {
		return ""
	}
	return filepath.Base(source)
}
