package read

import "slices"

// BlockRows is the most rows in a [Block]: few enough to stay in the cache.
const BlockRows = 512

// Block is consecutive rows of the fields that a scan asked for. It is
// read-only, and valid until the call that received it returns.
type Block struct {
	Rows    int
	First   int64 // the number of rows in the table before this block
	Columns []Column

	Origin Origin
}

// Origin is where a block lies in its source.
type Origin struct {
	Source string // the name of the part
	Base   int64  // the number of rows in earlier parts
	Piece  Piece
	From   int // where the block starts in the piece
	// Locator, if set, takes the place of the rest, since the rows were gathered from here and there.
	Locator Locator
}

// Locator knows where each row of a block came from.
type Locator interface{ Place(row int) Place }

// Column is one field of a block.
type Column struct {
	Numbers []float64 // NaN where missing
	Cells   [][]byte  // nil where missing
	// Marker is a word, such as NA, that made a Text cell of this block missing.
	Marker string
	// Joined, unless it is 0, says that each cell is those of so many fields, from this one on, as
	// CSV that needs no quotes and that no spreadsheet would run. The others' columns are not filled.
	Joined int
}

// Place returns where a row of the block came from.
func (b *Block) Place(row int) Place {
	o := &b.Origin
	if o.Locator != nil {
		return o.Locator.Place(row)
	}
	return Place{Source: o.Source, Line: o.Piece.Line(o.From + row), Row: b.First - o.Base + int64(row) + 1}
}

// Reset prepares a column for as many rows as there is room for numbers.
func (c *Column) Reset(kind Kind, numbers []float64) {
	c.Marker, c.Joined = "", 0
	if kind.Numeric() {
		c.Numbers = numbers
	} else {
		c.Cells = slices.Grow(c.Cells[:0], len(numbers))[:len(numbers)]
	}
}

// Piece is one thread's window on a pass. Where one piece ends and the next
// begins must depend on the data alone, so that results do too.
type Piece interface {
	// Claim moves to the pass's next rows, and reports whether more may follow.
	// Only one piece claims at a time, so Claim does as little as it can.
	Claim() (more bool, err error)
	// Count returns the number of rows claimed.
	Count() (int, error)
	// Fill sets the columns of b to b.Rows rows, starting at a row of the piece.
	Fill(b *Block, from int) error
	// Line returns the line on which a row starts, or 0 if there are no lines.
	Line(row int) int64
	// Release ends the use of the piece, so that another may have its buffers.
	Release()
}
