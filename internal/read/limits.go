package read

import (
	"github.com/regress/regress/internal/base/words"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 1_000_000

// MaxRecordBytes is the length of the longest row of text, without its line break.
const MaxRecordBytes = 16 << 20

// ErrTooWide is a table that has more than [MaxColumns] columns.
var ErrTooWide = Errorf(ErrLimit, "it has more than the limit of %s columns; is this a table?", words.Whole(MaxColumns))
