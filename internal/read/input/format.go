package input

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/regress/regress/internal/read/layout"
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

// identify returns the format of a file, or else what is wrong with it. Delimited text has neither.
func identify(head []byte) (_ Format, problem string) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	const zipName = 30 // the offset of the first entry's name, whose length lies four bytes before
	switch {
	case starts("\x1f\x8b"), starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"):
		return Compressed, ""
	case starts("PAR1\x15"), starts("PAR1\x00"):
		return Parquet, ""
	case starts("\x93NUMPY"):
		return NumPy, ""
	case starts("PK\x03\x04") && len(head) > zipName:
		nameEnd := zipName + int(binary.LittleEndian.Uint16(head[zipName-4:]))
		if bytes.HasSuffix(head[:min(nameEnd, len(head))], []byte(".npy")) {
			return NumPy, ""
		}
		return Workbook, ""
	case starts("\xd0\xcf\x11\xe0"):
		return "", "it is an old or a password-protected workbook; save it as .xlsx with no password, or as CSV"
	}
	return identifyText(bytes.TrimLeft(head, layout.ByteOrderMark+" \t\r\n"))
}

func identifyText(head []byte) (_ Format, problem string) {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	opens := func(text []byte, first, second string) bool {
		rest, found := bytes.CutPrefix(text, []byte(first))
		return found && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(second))
	}
	switch {
	case opens(head, "{", `"`):
		return JSONLines, ""
	case opens(head, "[", "{"):
		return "", "it is a JSON array; write one object a line, as jq -c '.[]' does"
	case opens(bytes.ToLower(line), "<", "!doctype"), opens(line, "<", "html"), opens(line, "<", "?xml"):
		return "", "it is a web page or XML, not a table; save the table itself, as CSV"
	case bytes.Count(line, []byte{0}) > len(line)/50:
		return "", "it is not UTF-8 text, nor a Parquet, NumPy or Excel file; if it is UTF-16, say --encoding utf-16le"
	}
	return "", ""
}
