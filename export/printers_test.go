package export

// Printers lets the tests print programs that were built by hand.
var Printers = printers
