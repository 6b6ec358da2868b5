package input

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/regress/regress/internal/read/layout"
)

// headBytes is how much of a file tells its format.
const headBytes = 4 << 10

// signature is the bytes that a kind of file has at an offset. It has a format, or else a problem.
type signature struct {
	offset  int
	magic   string
	format  Format
	problem string
}

const toParquet = ".to_parquet(\"table.parquet\")"

var signatures = []signature{
	{magic: "PAR1\x15", format: Parquet},
	{magic: "PAR1\x00", format: Parquet},
	{magic: "\x93NUMPY", format: NumPy},

	{magic: "\xd0\xcf\x11\xe0", problem: "it is an old or a password-protected workbook; save it as .xlsx with no password, or as CSV"},
	{magic: "ARROW1\x00", problem: feather},
	{magic: "FEA1\x00", problem: feather},
	{magic: "\xff\xff\xff\xff", problem: arrowStream},
	{magic: "Obj\x01", problem: "it is an Avro file; convert it, as in polars.read_avro(FILE).write_parquet(\"table.parquet\")"},
	{magic: "<stata_dta>", problem: stata},
	{magic: "$FL2@(#)", problem: spss},
	{magic: "$FL3@(#)", problem: spss},
	{offset: 12, magic: "\xc2\xea\x81\x60\xb3\x14\x11\xcf", problem: sas},
	{magic: "HEADER RECORD*******LIB", problem: sas},
	{magic: "SQLite format 3\x00", problem: sqlite},
	{offset: 8, magic: "DUCK\x40\x00", problem: "it is a DuckDB database; export a table, as in duckdb FILE \"COPY t TO 't.parquet'\""},
	{magic: "X\n\x00\x00\x00", problem: "it is an R data file; convert it in R, as in write.csv(readRDS(FILE), \"table.csv\")"},
	{offset: 4, magic: "\nX\n\x00\x00\x00", problem: "it is an R workspace; load(FILE) in R, and save a table with write.csv"},
	{magic: "\x89HDF\r\n", problem: "it is an HDF5 or NetCDF file; convert it, as in pandas.read_hdf(FILE)" + toParquet},
	{magic: "MATLAB 5.0 MAT-file", problem: "it is a MATLAB file; save the table with writetable"},
	{offset: 257, magic: "ustar\x00", problem: tar},
	{offset: 257, magic: "ustar  \x00", problem: tar},
	{magic: "7z\xbc\xaf\x27\x1c", problem: "it is a 7z archive; unpack it with 7z x, and name its file or folder"},
	{magic: "Rar!\x1a\x07", problem: "it is a RAR archive; unpack it, and name its file or folder"},
	{magic: "%PDF-", problem: "it is a PDF document, not a table; save the table itself, as CSV"},
}

const (
	feather     = "it is a Feather (Arrow) file; convert it, as in pandas.read_feather(FILE)" + toParquet
	arrowStream = `it is an Arrow stream; convert it, as in polars.read_ipc_stream(FILE).write_parquet("table.parquet")`
	sqlite      = "it is a SQLite database; export a table, as in sqlite3 -csv -header FILE 'SELECT * FROM t' > t.csv"
	orc         = "it is an ORC file; convert it, as in pandas.read_orc(FILE)" + toParquet
	stata       = "it is a Stata file; convert it with export delimited, or as in pandas.read_stata(FILE)" + toParquet
	spss        = "it is an SPSS file; save it as CSV, or convert it as in pandas.read_spss(FILE)" + toParquet
	sas         = "it is a SAS file; convert it, as in pandas.read_sas(FILE)" + toParquet
	tar         = "it is a tar archive; unpack it with tar -xf, and name its file or folder"
	pickle      = "it is a Python pickle, which could run code and is never read; " +
		"if you trust it, convert it, as in pandas.read_pickle(FILE)" + toParquet
)

// identify returns the format of a file, or else what is wrong with it. Delimited text has neither. Text starts after so many lines.
func identify(head []byte, skip int) (_ Format, problem string) {
	text := string(head)
	for _, s := range signatures {
		if strings.HasPrefix(text[min(s.offset, len(text)):], s.magic) {
			return s.format, s.problem
		}
	}
	switch packing := PackingOf(head); {
	case packing == Zip:
		return identifyZip(head), ""
	case packing != Unpacked:
		return Compressed, ""
	case strings.HasPrefix(text, "ORC") && hasControls(head):
		return "", orc
	case len(head) > 3 && head[0] == 0x80 && 2 <= head[1] && head[1] <= 5: // the protocol
		return "", pickle
	case len(head) > 3 && 102 <= head[0] && head[0] <= 115 && (head[1] == 1 || head[1] == 2) && head[2] == 1: // before Stata 13
		return "", stata
	}
	return identifyText(head, skip)
}

// hasControls reports whether some bytes have one that no text has.
func hasControls(head []byte) bool {
	return slices.ContainsFunc(head, func(b byte) bool { return b < '\t' })
}

// Packing is a kind of compression or of archive.
type Packing int

// The packings.
const (
	Unpacked Packing = iota
	Gzip
	Zstd
	Bzip2
	XZ
	Zip
)

// PackingOf returns the packing that a file's first ten bytes show.
func PackingOf(head []byte) Packing {
	text := string(head[:min(len(head), 10)])
	starts := func(magic string) bool { return strings.HasPrefix(text, magic) }
	const skippable = 0x184d2a50 // zstd passes over frames with any of 16 numbers from here
	switch {
	case starts("\x1f\x8b"):
		return Gzip
	case starts("\x28\xb5\x2f\xfd"), len(head) >= 4 && binary.LittleEndian.Uint32(head)&^0xf == skippable:
		return Zstd
	case starts("BZh") && len(text) == 10 && (text[4:] == "1AY&SY" || text[4:] == "\x17rE8P\x90"): // a block, or the end
		return Bzip2
	case starts("\xfd7zXZ\x00"):
		return XZ
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return Zip
	}
	return Unpacked
}

// identifyZip goes by the name of the first entry. Where that tells nothing, the reader of archives looks at the others.
func identifyZip(head []byte) Format {
	const nameAt = 30 // its length lies four bytes before
	if len(head) <= nameAt {
		return Compressed
	}
	nameEnd := nameAt + int(binary.LittleEndian.Uint16(head[nameAt-4:]))
	switch name := string(head[nameAt:min(nameEnd, len(head))]); {
	case strings.HasSuffix(name, ".npy"):
		return NumPy
	case IsOfficePart(name):
		return Workbook
	}
	return Compressed
}

// IsOfficePart reports whether the name of a zip's entry shows it to be a workbook, or another office document.
func IsOfficePart(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	folder, _, _ := strings.Cut(name, "/")
	inFolder := folder == "xl" || folder == "_rels" || folder == "docprops"
	return name == "[content_types].xml" || name == "mimetype" || inFolder && (path.Ext(name) == ".xml" || path.Ext(name) == ".rels")
}

// IsComment reports whether a trimmed line among lines of JSON is a comment.
func IsComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//"))
}

const blanks = layout.ByteOrderMark + " \t\r\n"

// opens reports whether text starts with two tokens, which blanks may part.
func opens(text []byte, first, second string) bool {
	rest, found := bytes.CutPrefix(text, []byte(first))
	return found && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(second))
}

func identifyText(head []byte, skip int) (_ Format, problem string) {
	line, _, _ := bytes.Cut(bytes.TrimLeft(head, blanks), []byte("\n"))
	body := pastComments(head, skip)
	switch {
	case opens(body, "{", `"`), opens(body, "[", "{"), hasTitledObjects(body):
		return JSONLines, ""
	case opens(body, "[", "["):
		return "", "it is a JSON array of arrays; write an object for each row, or save it as CSV, as jq -r '.[] | @csv' does"
	case opens(line, "```", "json"):
		return "", "it is JSON in a Markdown fence; delete the lines that start with ```"
	case opens(bytes.ToLower(line), "<", "!doctype"), opens(line, "<", "html"), opens(line, "<", "?xml"):
		return "", "it is a web page or XML, not a table; save the table itself, as CSV"
	case bytes.Count(line, []byte{0}) > len(line)/50:
		return "", "it is not UTF-8 text, nor a Parquet, NumPy or Excel file; if it is UTF-16, say --encoding utf-16le"
	}
	return "", ""
}

// pastComments returns what follows some lines, and then any comments and blanks.
func pastComments(text []byte, skip int) []byte {
	for ; skip > 0 && len(text) > 0; skip-- {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	for text = bytes.TrimLeft(text, blanks); IsComment(text); text = bytes.TrimLeft(text, blanks) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

// hasTitledObjects reports whether one of the first few lines is a JSON object, which a separator would cut into nonsense.
func hasTitledObjects(text []byte) bool {
	const few = 5
	for _, line := range bytes.SplitN(text, []byte("\n"), few+1) {
		if line = bytes.TrimSpace(line); opens(line, "{", `"`) && json.Valid(line) {
			return true
		}
	}
	return false
}
