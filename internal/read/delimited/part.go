// Package delimited reads delimited text: RFC 4180, and its usual dialects.
//
// A cutter cuts the text into chunks of whole records, one at a time. Each
// thread's piece then finds the cells of its chunk, and parses them by column.
package delimited

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// Bytes is a text that can be read from its start more than once.
type Bytes interface {
	// Rewind returns a reader at the first byte. A call may follow the last one only if the text is not spent.
	Rewind(last bool) io.Reader
	// Size estimates the number of bytes. It is −1 for a stream.
	Size() int64
	// Spent reports whether bytes have been read that cannot be read again.
	Spent() bool
}

// Part is a delimited text, as one part of a table.
type Part struct {
	name    string
	bytes   Bytes
	layout  layout.Layout
	speller spell.Speller
	// lineless text was written from records, which have neither lines nor a foot.
	lineless bool
	options  read.Options
	found    findings // of the pass that got furthest

	// A survey judges all the rows, once a piece has shown a sign of totals.
	surveying, surveyed bool
	totals              layout.Totals
}

func newPart(name string, text Bytes, options read.Options, thorough bool) *Part {
	t := &Part{name: name, bytes: text, options: options}
	t.speller = spell.NewSpeller(options, thorough, t.cells)
	return t
}

// Open opens a file. It finds the layout and stores it in known, unless that holds it already.
// A thorough part takes the evidence of every row, and not only of the first ones.
func Open(name string, text Bytes, options read.Options, thorough bool, known *layout.Layout) (*Part, error) {
	t := newPart(name, text, options, thorough)
	if known.Names == nil {
		found, err := layout.Find(t.head(), options)
		if err != nil {
			return nil, err
		}
		*known = found
	}
	t.layout = *known
	t.speller.Between = known.Separator
	t.speller.ShareMarks(len(known.Names), known.Marks)
	return t, nil
}

// OpenRecords is [Open] for the CSV that was written from another format's records.
// With no names, the records are a sheet, whose layout is yet to be found.
func OpenRecords(name string, text Bytes, options read.Options, thorough bool, names []string) (_ *Part, err error) {
	t := newPart(name, text, options, thorough)
	t.speller.Marks = spell.StoredMarks()
	if names != nil {
		t.layout = layout.Plain(names)
		t.lineless = true
		return t, nil
	}
	head := t.head()
	head.Measured = thorough
	options.Separator = ","
	if t.layout, err = layout.Find(head, options); err != nil {
		return nil, err
	}
	t.speller.Between = t.layout.Separator
	return t, nil
}

// Names returns the names of the columns.
func (t *Part) Names() []string { return t.layout.Names }

// Close does nothing: whoever opened the bytes closes them.
func (t *Part) Close() error { return nil }

// Notes says what has been skipped or assumed so far.
func (t *Part) Notes() []string {
	return slices.Concat(t.layout.Notes, t.found.notes(), t.speller.Notes(t.layout.Names))
}

// Rows estimates the number of rows. It is −1 for a stream.
func (t *Part) Rows() int64 {
	if t.bytes.Size() < 0 {
		return -1
	}
	return int64(float64(t.bytes.Size()) / t.layout.LineBytes)
}

// Profiles describes some columns.
func (t *Part) Profiles(ctx context.Context, columns []int) ([]spell.Profile, error) {
	return t.speller.Profiles(ctx, columns)
}

// Pass starts reading from the first row. The function returned makes a piece for each thread.
func (t *Part) Pass(ctx context.Context, q read.Query, priors []spell.Prior) (func() read.Piece, *spell.Watch, error) {
	watch, err := t.speller.Watch(ctx, q, priors, func(int) bool { return true })
	if err != nil {
		return nil, nil, err
	}
	cutter, err := t.cutter(t.stretchedBytes(q.Stretch), q.Last)
	newPiece := func() read.Piece {
		return recycled(piece{cutter: cutter, part: t, Witness: *watch.NewWitness(), everyRow: q.EveryRow})
	}
	return newPiece, watch, err
}

func (t *Part) fault(line int64, err error) error {
	return read.Fault(read.Place{Source: t.name, Line: line}, "", err)
}

// pieceBytes gives a piece a few thousand rows, so that committing it costs
// little beside reading it.
func (t *Part) pieceBytes() int { return min(max(len(t.layout.Names)*16<<10, 512<<10), mostPieceBytes) }

const mostPieceBytes = 8 << 20

// stretchedBytes is pieceBytes for longer pieces. They stay many enough to share among threads.
func (t *Part) stretchedBytes(stretch int) int {
	const fewestPieces = 16
	size := min(int64(t.pieceBytes())*int64(stretch), mostPieceBytes)
	if length := t.bytes.Size(); length >= 0 {
		size = min(size, length/fewestPieces)
	}
	return max(int(size), t.pieceBytes())
}

// pieces yields the text's chunks in turn, in one piece.
func (t *Part) pieces(size int) iter.Seq2[*piece, error] {
	return func(yield func(*piece, error) bool) {
		cutter, err := t.cutter(size, false)
		p := recycled(piece{cutter: cutter, part: t, sampling: true})
		defer p.Release()
		for more := true; more && err == nil; {
			if more, err = p.Claim(); err == nil && !yield(p, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// counted is pieces, with their rows found.
func (t *Part) counted() iter.Seq2[*piece, error] {
	return func(yield func(*piece, error) bool) {
		for p, err := range t.pieces(t.pieceBytes()) {
			if err == nil {
				_, err = p.Count()
			}
			if !yield(p, err) || err != nil {
				return
			}
		}
	}
}

// cells is the part's sampler.
func (t *Part) cells(columns []int) iter.Seq2[spell.Batch, error] {
	return func(yield func(spell.Batch, error) bool) {
		for p, err := range t.counted() {
			if !yield(func(i int) iter.Seq[[]byte] { return p.cells(columns[i]) }, err) {
				return
			}
		}
	}
}
