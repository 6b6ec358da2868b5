package scan

import (
	"context"
	"iter"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/spell"
)

// keys is the columns that folders such as year=2023 give a table. They follow those that its files store.
type keys struct {
	names   []string
	needed  []string // those that a job has asked for by name
	speller spell.Speller
}

// keyValue returns the value that a part's innermost folder of a name gives, or "".
func keyValue(part input.Opener, name string) string {
	for _, key := range slices.Backward(part.Keys) {
		if key.Name == name {
			return key.Value
		}
	}
	return ""
}

// findKeys adds the keys to a header that has the stored columns. A key that is the same in all
// the paths that were named says only where the table lies, so it is no column unless it is needed.
func (t *Table) findKeys() {
	t.keys.names = nil
	parts := t.source.parts
	for _, part := range parts {
		for _, key := range part.Keys {
			if t.header.has(key.Name) {
				continue
			}
			first, own := keyValue(parts[0], key.Name), keyValue(part, key.Name)
			if key.Listed || first != own || slices.Contains(t.keys.needed, key.Name) {
				t.addKey(key.Name)
			}
		}
	}
}

func (t *Table) addKey(name string) {
	if t.keys.names == nil {
		t.keys.speller = spell.NewSpeller(t.source.options, true, t.keyCells)
	}
	t.keys.names = append(t.keys.names, name)
	h := &t.header
	h.exact[name] = len(h.names)
	h.names = append(slices.Clip(h.names), name)
	h.loose = nil
}

// needKey makes a column of a key that is none yet, so that a model of a whole folder can be applied to one of its files.
func (t *Table) needKey(name string) {
	isNamed := func(key input.Key) bool { return key.Name == name }
	if t.subset == nil && !t.header.has(name) && slices.ContainsFunc(t.source.parts[0].Keys, isNamed) {
		t.keys.needed = append(t.keys.needed, name)
		t.addKey(name)
	}
}

// StoredNames returns the names of the columns that the files hold.
func (t *Table) StoredNames() []string { return t.Names()[:len(t.Names())-len(t.keys.names)] }

func (t *Table) isKey(column int) bool { return column >= len(t.StoredNames()) }

// keyCells is the sampler of the keys, which have one cell for each part.
func (t *Table) keyCells(columns []int) iter.Seq2[spell.Batch, error] {
	return func(yield func(spell.Batch, error) bool) {
		yield(func(i int) iter.Seq[[]byte] {
			cells := make([][]byte, len(t.source.parts))
			for k, part := range t.source.parts {
				cells[k] = []byte(keyValue(part, t.Names()[columns[i]]))
			}
			return slices.Values(cells)
		}, nil)
	}
}

func (t *Table) keyNotes() []string {
	if t.keys.names == nil {
		return nil
	}
	quoted := make([]string, len(t.keys.names))
	for i, name := range t.keys.names {
		quoted[i] = read.Quote(name)
	}
	return append([]string{"took " + words.List(quoted) + " from the names of folders"}, t.keys.speller.Notes(t.Names())...)
}

// kindsWithKeys is [Table.Kinds] for columns of which some are keys.
func (t *Table) kindsWithKeys(ctx context.Context, columns []int) ([]read.Kind, error) {
	stored, err := t.Kinds(ctx, slices.DeleteFunc(slices.Clone(columns), t.isKey))
	if err != nil {
		return nil, err
	}
	kinds := make([]read.Kind, len(columns))
	for i, column := range columns {
		if !t.isKey(column) {
			kinds[i], stored = stored[0], stored[1:]
			continue
		}
		profiles, err := t.keys.speller.Profiles(ctx, []int{column})
		if err != nil {
			return nil, err
		}
		kinds[i] = profiles[0].Kind
		t.guesses[column] = guess{Profile: spell.Profile{Kind: kinds[i], Spelling: profiles[0].Spelling}}
	}
	return kinds, nil
}

// keyed is the fields of a query, of which some are keys.
type keyed struct {
	isKey    []bool
	readings []spell.Reading // of those
}

// splitKeys returns a query without its keys, and how to put them back: nil, if it has none.
func (t *Table) splitKeys(ctx context.Context, q read.Query) (read.Query, *keyed, error) {
	if !slices.ContainsFunc(q.Fields, func(field read.Field) bool { return t.isKey(field.Column) }) {
		return q, nil, nil
	}
	k := &keyed{}
	stored, own := q, q
	stored.Fields, own.Fields = nil, nil
	for _, field := range q.Fields {
		k.isKey = append(k.isKey, t.isKey(field.Column))
		if t.isKey(field.Column) {
			own.Fields = append(own.Fields, field)
		} else {
			stored.Fields = append(stored.Fields, field)
		}
	}
	watch, err := t.keys.speller.Watch(ctx, own, make([]spell.Prior, len(own.Fields)), func(int) bool { return true })
	if err != nil {
		return q, nil, err
	}
	k.readings = watch.NewWitness().Fields
	return stored, k, nil
}

// withKeys makes the pieces of a part fill in its keys.
func (t *Table) withKeys(k *keyed, part input.Opener, newPiece func() read.Piece) (func() read.Piece, error) {
	if k == nil {
		return newPiece, nil
	}
	values := make([]read.Column, len(k.readings)) // of one row each
	for i := range k.readings {
		r := &k.readings[i]
		name := t.Names()[r.Column]
		values[i].Reset(r.Kind, make([]float64, 1))
		if err := r.Store(&values[i], 0, []byte(keyValue(part, name)), true); err != nil {
			return nil, read.Fault(read.Place{Source: part.Name}, name, err)
		}
	}
	return func() read.Piece {
		stored := read.Block{Columns: make([]read.Column, len(k.isKey)-len(values))}
		return &keyedPiece{Piece: newPiece(), isKey: k.isKey, values: values, stored: stored}
	}, nil
}

// keyedPiece is a piece whose blocks have keys among their columns.
type keyedPiece struct {
	read.Piece
	isKey  []bool
	values []read.Column
	stored read.Block
}

func (p *keyedPiece) Fill(b *read.Block, from int) error {
	p.stored = read.Block{Rows: b.Rows, First: b.First, Columns: p.stored.Columns, Origin: b.Origin}
	if err := p.Piece.Fill(&p.stored, from); err != nil {
		return err
	}
	stored, values := p.stored.Columns, p.values
	for i, isKey := range p.isKey {
		column := &b.Columns[i]
		if !isKey {
			*column, stored = stored[0], stored[1:]
			continue
		}
		column.Numbers = repeated(column.Numbers, values[0].Numbers, b.Rows)
		column.Cells = repeated(column.Cells, values[0].Cells, b.Rows)
		values = values[1:]
	}
	return nil
}

// repeated returns so many rows of a value, which is one row or none. The last rows that it returned are reused.
func repeated[T any](last, value []T, rows int) []T {
	if cap(last) < rows {
		return slices.Repeat(value, rows)
	}
	return last[:rows]
}
