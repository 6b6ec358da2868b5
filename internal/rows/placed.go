package rows

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/dataset"
)

// EachPlaced makes a pass over the table itself, on one thread, so that an error can name a row's place.
// It does nothing if the table cannot be read again.
func (t *Training) EachPlaced(ctx context.Context, l *design.Layout, take func(*design.Values) error) error {
	if t.Table == nil || !t.Again && !t.Rereadable() {
		return nil
	}
	t.reading.Lock()
	defer t.reading.Unlock()
	pass := dataset.Pass{Rules: t.Rules.Knowing(l), Serial: true}
	_, err := t.Table.Run(ctx, pass, func(*design.Filter) dataset.Worker { return dataset.Worker{Take: take} })
	return err
}
