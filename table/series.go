package table

import (
	"fmt"
	"math"
	"time"

	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/scan"
)

// Series is a named column in memory, made by [Numbers], [Strings] or [Times].
// Its values are neither copied nor changed.
type Series struct{ column input.Series }

// Numbers returns a column of numbers, in which NaN is a missing value.
func Numbers(name string, values []float64) Series {
	numbers := func(scratch []float64, from int) []float64 { return values[from:][:len(scratch)] }
	return Series{input.Series{Name: name, Kind: Number, Length: len(values), Numbers: numbers}}
}

// Strings returns a column of categories, in which "" is a missing value.
func Strings(name string, values []string) Series {
	return textSeries(name, len(values), func(row int) string { return values[row] })
}

// Times returns a column of times, in which the zero time is a missing value.
func Times(name string, values []time.Time) Series {
	return numberSeries(name, Time, len(values), func(row int) float64 { return daysOrMissing(values[row]) })
}

func daysOrMissing(t time.Time) float64 {
	if t.IsZero() {
		return math.NaN()
	}
	return Days(t)
}

func textSeries(name string, length int, text func(row int) string) Series {
	return Series{input.Series{Name: name, Kind: Text, Length: length, Text: text}}
}

func numberSeries(name string, kind Kind, length int, value func(row int) float64) Series {
	numbers := func(scratch []float64, from int) []float64 {
		for r := range scratch {
			scratch[r] = value(from + r)
		}
		return scratch
	}
	return Series{input.Series{Name: name, Kind: kind, Length: length, Numbers: numbers}}
}

// Columns returns a table of the series, which have one length.
func Columns(series ...Series) Source { return inMemory(input.Matrix{}, series) }

func inMemory(matrix input.Matrix, series []Series) Source {
	columns := make([]input.Series, len(series))
	for i, s := range series {
		if s.column.Kind == Empty {
			return refused(fmt.Sprintf("series %d is the zero Series; make it with table.Numbers, table.Strings or table.Times", i+1))
		}
		columns[i] = s.column
	}
	open := func(job *input.Job, _ *layout.Layout) (input.Part, error) { return input.Memory(matrix, columns, job) }
	return Source(scan.NewSource(input.Opener{Name: input.MemoryName, Open: open}))
}
