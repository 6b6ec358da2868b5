package descent

import (
	"context"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// batcher cuts an epoch into batches. A batch may come in several pieces, so
// it can be of any size, and the same whether or not the rows are spooled.
type batcher[T kernel.Float] struct {
	reader     *batches.Reader[T]
	size, rows int
	block      int
	shuffle    bool
}

func (r *run[T]) newBatcher(size int) *batcher[T] {
	size = min(size, r.rows)
	block := blockRows
	if size < block {
		block -= block % size
	}
	return &batcher[T]{r.store.NewReader(r.Seed), size, r.rows, block, !r.NoShuffle && size < r.rows}
}

// epoch visits each piece. add is set on all but a batch's first piece, and
// complete is the size of the batch on its last piece, and otherwise 0.
func (b *batcher[T]) epoch(ctx context.Context, visit func(piece batches.Block[T], add bool, complete int) error) error {
	have, left := 0, b.rows
	return b.reader.Epoch(ctx, b.shuffle, b.block, func(block batches.Block[T]) error {
		for from := 0; from < block.Len(); {
			count, add, complete := min(b.size-have, block.Len()-from), have > 0, 0
			if have, left = have+count, left-count; have == b.size || left == 0 {
				have, complete = 0, have
			}
			if err := visit(block.Slice(from, from+count), add, complete); err != nil {
				return err
			}
			from += count
		}
		return nil
	})
}
