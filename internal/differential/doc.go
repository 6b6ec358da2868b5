// Package differential holds only tests. They draw random tables, fit them by
// every route of the public API, and compare each result with a plain, slow
// reference in 512-bit arithmetic, which shares no code with regress.
//
// A new kind of model joins by an entry in kinds. A new threshold gets a shape
// on each of its sides in shapes, and a line in docs/thresholds.md.
//
// REGRESS_LONG=500 adds 500 random shapes. REGRESS_KEEP names a folder that
// receives each shape's CSV files, to try a failure with the command.
package differential
