package input

import (
	"fmt"
	"sync"
)

// Format is a kind of file other than delimited text. It is named after the
// package below table that reads it, which a program imports for its effect:
//
//	import _ "github.com/regress/regress/table/parquet"
type Format string

// The formats. A file's first bytes tell which it is, whatever its name.
const (
	Compressed Format = "compressed"
	JSONLines  Format = "jsonl"
	NumPy      Format = "npy"
	Parquet    Format = "parquet"
	Workbook   Format = "xlsx"
)

// OpenFunc opens a file of some format. The file is closed for it.
type OpenFunc func(File) (Part, error)

var formats sync.Map // Format to OpenFunc

// Register makes a format readable.
func Register(format Format, open OpenFunc) { formats.Store(format, open) }

// OpenAs opens the input as a format.
func (in File) OpenAs(format Format) (Part, error) {
	open, registered := formats.Load(format)
	if !registered {
		return nil, in.Fault(fmt.Errorf(`to read this format, import _ "github.com/regress/regress/table/%s"`, format))
	}
	return open.(OpenFunc)(in)
}
