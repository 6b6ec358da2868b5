package table

// Kind says what a column holds, or how to read it.
type Kind string

// The kinds.
const (
	// Empty is the kind of a column with no value at all.
	Empty Kind = ""
	// Number cells are delivered in [Column.Numbers].
	Number Kind = "number"
	// Time cells are delivered in [Column.Numbers], as days since 1970-01-01 UTC.
	Time Kind = "time"
	// Text cells are delivered in [Column.Cells], trimmed.
	Text Kind = "text"
	// Code is Text for numbers that stand for categories: 4 and 4.0 are both "4", but 1.10 is not "1.1".
	Code Kind = "code"
	// Raw cells are delivered in [Column.Cells] as written, less their quotes.
	// Only a decimal comma is changed, to a point.
	Raw Kind = "raw"
)

// Numeric reports whether the kind's cells are delivered as numbers.
func (k Kind) Numeric() bool { return k == Number || k == Time }

// Field asks for a column, by its position in [Table.Names], to be read as a kind.
type Field struct {
	Column int
	Kind   Kind
	// Usual is how the column is written elsewhere. It settles what its own file leaves open.
	Usual Spelling

	// Fitted says that Usual is from the rows of a model, whose unit the column must then have.
	Fitted bool

	guessed bool    // its kind was found from this table, and not set by a model
	watched bool    // no whole scan has yet borne out how it is read
	elected bool    // its kind is the vote of its cells
	unit    *string // of the model's numbers, or of those in the table's earlier parts
}

// BlockRows is the most rows in a [Block]: few enough to stay in the cache.
const BlockRows = 512

// Block is consecutive rows of the fields that a scan asked for. It is
// read-only, and valid until the call that received it returns.
type Block struct {
	Rows    int
	First   int64 // the number of rows in the table before this block
	Columns []Column

	name  string
	piece Piece
	from  int // where the block starts in its piece
	base  int64
}

// Column is one field of a block.
type Column struct {
	Numbers []float64 // NaN where missing
	Cells   [][]byte  // nil where missing
	// Marker is a word, such as NA, that made a Text cell of this block missing.
	Marker string
}

// Place returns where a row of the block came from.
func (b *Block) Place(row int) Place {
	return Place{Source: b.name, Line: b.piece.Line(b.from + row), Row: b.First - b.base + int64(row) + 1}
}
