package read

import "errors"

// Query describes one pass over a table.
type Query struct {
	Fields  []Field
	Threads int // 0 uses every processor
	// Last promises that no pass follows, so a stream need not be kept.
	Last bool
	// EveryRow keeps the rows of bare separators, so that output can line up with the
	// input. It keeps rows of totals too, which are missing in all but Raw fields.
	EveryRow bool
	// UsualNA is the [Options.NA] of a table like this one. It holds unless this has its own.
	UsualNA []string
	// EveryColumn says that the job counts on the table's names to be all its columns,
	// though some formats take them from the first rows.
	EveryColumn bool
	// Stretch, if it is over 1, asks for pieces so many times as long as usual, since each costs much to commit.
	Stretch int
}

// Columns returns the column of each field.
func (q Query) Columns() []int {
	columns := make([]int, len(q.Fields))
	for i, field := range q.Fields {
		columns[i] = field.Column
	}
	return columns
}

// Field asks for a column, by its position among the table's names, to be read as a kind.
type Field struct {
	Column int
	Kind   Kind
	// Usual is how the column is written elsewhere. It settles what its own file leaves open.
	Usual Spelling

	// Fitted says that Usual is from the rows of a model, whose unit the column must then have.
	Fitted bool
	// Joins lets a Raw field come with its neighbours, as in [Column.Joined].
	Joins bool
}

// Worker is one thread's share of a scan.
//
// The table is cut into pieces at places that depend on the data alone. A
// worker takes the blocks of a piece in order, while other workers take other
// pieces; then it commits. Commits run one at a time, in the order of the
// table. A job that gathers in Take and publishes in Commit therefore gives
// the same bits on any number of threads.
type Worker struct {
	Take   func(*Block) error
	Commit func() error // may be nil
}

// ErrEnough ends a scan early, and without error, when a [Worker] returns it.
var ErrEnough = errors.New("enough rows")
