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
	return &batcher[T]{
		reader:  r.store.NewReader(r.Seed),
		size:    size,
		rows:    r.rows,
		block:   block,
		shuffle: !r.NoShuffle && size < r.rows,
	}
}

// epoch visits each piece. add is set on all but a batch's first piece, and
// complete is the size of the batch on its last piece, and otherwise 0.
func (b *batcher[T]) epoch(ctx context.Context, visit func(piece batches.Block[T], add bool, complete int) error) error {
	have := 0      // rows of the batch in hand
	left := b.rows // of the epoch
	return b.reader.Epoch(ctx, b.shuffle, b.block, func(block batches.Block[T]) error {
		for from := 0; from < block.Len(); {
			count := min(b.size-have, block.Len()-from)
			add := have > 0
			complete := 0
			have += count
			left -= count
			if have == b.size || left == 0 {
				complete = have
				have = 0
			}
			if err := visit(block.Slice(from, from+count), add, complete); err != nil {
				return err
			}
			from += count
		}
		return nil
	})
}
