package table

// Options says how to read a source where it is ambiguous, or the defaults do not fit.
// The zero value works everything out from the data.
type Options struct {
	// NA, unless nil, replaces the usual words for a missing value, such as NA
	// and null. An empty cell is always missing.
	NA []string
	// Separator is the character between cells, or "tab". "space" is any run of spaces and tabs.
	Separator string
	// Decimal is the decimal mark, "." or ",". The other one then groups thousands.
	Decimal string
	// Thousands is the mark between thousands: ".", ",", "'" or " ".
	Thousands string
	// Encoding names the encoding of text that has no byte-order mark; "" is UTF-8.
	Encoding string
	// Skip is the number of lines, or rows of a sheet, to pass over before the table.
	Skip int
	// Header makes the first row the names, though it looks like data.
	Header bool
	// NoHeader makes the first row data. The columns are V1, V2, and so on.
	NoHeader bool
	// HeaderLine is the line, or the row of a sheet, that holds the names, counted from 1.
	HeaderLine int
	// LastLine is the line of the last row. No line above it is then taken for a note, or for another table.
	LastLine int
	// Table picks one of the tables that stand below each other in a text or a sheet, counted from 1.
	Table int
	// Totals settles the rows that look like totals: "keep" reads them as data,
	// and "skip" skips them even where there is doubt.
	Totals string
	// DateFormat gives the order of day, month and year: "dmy", "%d/%m/%Y" or "dd/mm/yyyy".
	// One of two fields, such as "ym" or "%b-%d", is for dates such as 10-Jan. One with no marks,
	// such as "%d%m%Y" or "yyyymm", makes dates of numbers, and "none" keeps 20240131 a number.
	DateFormat string
	// FirstYear is the earliest year that two digits may stand for, and the year of dates that have none.
	FirstYear int
	// Sheet is the name of a workbook's sheet, or its number from 1.
	Sheet string
	// Where, if set, takes only the rows that meet a condition, such as `year >= 2005 & city == "Seoul"`.
	Where string
}
