package table

import (
	"context"
	"iter"
	"slices"
)

// textPart is delimited text: RFC 4180, and its usual dialects.
type textPart struct {
	input
	layout
	speller
	name string
	// lineless text was written from records, which have neither lines nor a foot.
	lineless bool
	// measured text is a sheet whose width is that of all its rows.
	measured bool
	totals   string // as in Options
	foot     foot
}

// layout is what the head of a file says about the rest.
type layout struct {
	dialect
	newline byte // the byte that counts lines
	names   []string
	width   int // the cells in most rows: the columns, then any empty ones

	preamble  int64   // the bytes that precede any record
	start     int64   // the further bytes, once tidied, before the first row or its line break
	line      int64   // on which that is
	lineBytes float64 // the mean length of a line

	headNotes []string // what was skipped above the rows
	headMarks marks    // of the first rows
}

// dialect is what separates cells.
type dialect struct {
	separator byte
	// gap, unless 0, says that the text needs a tidier.
	gap int
}

const byteOrderMark = "\ufeff"

func newText(name string, in input, options Options) *textPart {
	t := &textPart{input: in, name: name, totals: options.Totals, layout: layout{newline: '\n', line: 1, lineBytes: 1}}
	t.speller = newSpeller(options, t.cells)
	return t
}

// openText finds the layout and stores it in known, unless that holds it already.
func openText(name string, in input, options Options, known *layout) (Part, error) {
	t := newText(name, in, options)
	if known.names != nil {
		t.layout = *known
	} else if err := t.readHead(options); err != nil {
		return nil, err
	}
	*known, t.between, t.marks = t.layout, t.separator, t.headMarks
	t.sharesMarks, t.columns = true, len(t.names)
	return t, nil
}

func (t *textPart) Names() []string { return t.names }
func (t *textPart) Close() error    { return nil } // whoever opened the input closes it

func (t *textPart) Notes() []string {
	return slices.Concat(t.headNotes, t.foot.notes, t.notes(t.names))
}

func (t *textPart) Rows() int64 {
	if t.size() < 0 {
		return -1
	}
	return int64(float64(t.size()) / t.lineBytes)
}

// pieceBytes gives a piece a few thousand rows, so that committing it costs
// little beside reading it.
func (t *textPart) pieceBytes() int { return min(max(len(t.names)*16<<10, 512<<10), 8<<20) }

func (t *textPart) Profiles(ctx context.Context, columns []int) ([]Profile, error) {
	return t.profiles(ctx, columns)
}

func (t *textPart) Pass(ctx context.Context, q Query) (func() Piece, error) {
	w, err := t.watch(ctx, q, func(int) bool { return true })
	if err != nil {
		return nil, err
	}
	cutter, err := t.cutter(t.pieceBytes(), q.Last)
	return func() Piece {
		own := w.newWitness()
		return recycled(textPiece{cutter: cutter, part: t, witness: *own, bystanding: w.bystanders, everyRow: q.EveryRow})
	}, err
}

// pieces yields the text's chunks in turn, in one piece.
func (t *textPart) pieces(size int) iter.Seq2[*textPiece, error] {
	return func(yield func(*textPiece, error) bool) {
		cutter, err := t.cutter(size, false)
		piece := recycled(textPiece{cutter: cutter, part: t, sampling: true})
		defer piece.release()
		for more := true; more && err == nil; {
			if more, err = piece.Claim(); err == nil && !yield(piece, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// cells is the part's sampler.
func (t *textPart) cells(columns []int) iter.Seq2[batch, error] {
	return func(yield func(batch, error) bool) {
		for piece, err := range t.pieces(t.pieceBytes()) {
			if err == nil {
				_, err = piece.Count()
			}
			if !yield(func(i int) iter.Seq[[]byte] { return piece.cells(columns[i]) }, err) {
				return
			}
		}
	}
}
