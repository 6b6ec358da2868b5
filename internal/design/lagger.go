package design

import (
	"bytes"
	"cmp"
	"math"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/read"
)

// lagger gives a column the values of earlier rows. It must see every block, in order.
type lagger struct {
	Input
	column   int   // of a block
	by       []int // the columns of its groups
	foldCase bool

	groups map[string]*history // by their cells, as they are spelt and as they are normalised
	key    []byte
	lagged read.Column
}

// history is the last rows of one group: a ring, once it is as long as the lag.
type history struct {
	numbers []float64
	cells   [][]byte
	oldest  int
}

// push adds a value to a ring, and returns the one that leaves it, or else none.
func push[T float64 | []byte](ring *[]T, oldest *int, length int, value, none T) T {
	if len(*ring) < length {
		*ring = append(*ring, value)
		return none
	}
	(*ring)[*oldest], value = value, (*ring)[*oldest]
	*oldest = (*oldest + 1) % length
	return value
}

// apply returns the lagged column of a block. It is valid until the next call.
func (l *lagger) apply(b *read.Block) (read.Column, error) {
	own, out := &b.Columns[l.column], &l.lagged
	out.Numbers, out.Cells = out.Numbers[:0], out.Cells[:0]
	h := l.group(b, 0)
	for r := range b.Rows {
		if l.by != nil {
			h = l.group(b, r)
		}
		if h == nil { // a row of no group has no past
			h = new(history)
		}
		if l.Kind.Numeric() {
			out.Numbers = append(out.Numbers, push(&h.numbers, &h.oldest, l.Lag, own.Numbers[r], math.NaN()))
		} else {
			out.Cells = append(out.Cells, push(&h.cells, &h.oldest, l.Lag, bytes.Clone(own.Cells[r]), nil))
		}
	}
	if len(l.groups) > MaxLevels {
		return *out, read.Fault(b.Place(b.Rows-1), l.Label(), read.Errorf(read.ErrLimit, "it has more than the limit of %d groups", MaxLevels))
	}
	return *out, nil
}

// group returns the history of a row's group, or nil if the row lacks one of its columns.
func (l *lagger) group(b *read.Block, row int) *history {
	l.key = l.key[:0]
	for _, column := range l.by {
		cell := b.Columns[column].Cells[row]
		if cell == nil {
			return nil
		}
		l.key = append(append(l.key, cell...), 0)
	}
	h := l.groups[string(l.key)]
	if h == nil {
		normal := bind.Normalise(string(l.key), l.foldCase)
		h = cmp.Or(l.groups[normal], new(history))
		l.groups[normal], l.groups[string(l.key)] = h, h
	}
	return h
}
