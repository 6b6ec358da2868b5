// Package read holds the terms in which tables are read: kinds, queries, blocks,
// options and errors. The packages beneath it do the work, and each imports
// only those before it:
//
//	spell      how a column writes its numbers and dates, and the value of a cell
//	layout     where the table lies in a text: its dialect, header and totals
//	delimited  cutting delimited text into cells
//	input      files, streams and Go values, each as one part of a table
//	scan       the ordered, parallel scan over the parts
package read
