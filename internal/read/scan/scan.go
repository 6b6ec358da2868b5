package scan

import (
	"cmp"
	"context"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/spell"
)

// Scan runs a query. It calls newWorker, one call at a time, whenever it needs
// another worker. Of several errors it returns the one earliest in the table.
func (t *Table) Scan(ctx context.Context, q read.Query, newWorker func() read.Worker) (err error) {
	if t.subset != nil {
		return t.subset.Scan(ctx, q, newWorker)
	}
	defer t.job.During(ctx)(&err)
	q.Threads = parallel.Threads(q.Threads)
	s := &pass{newWorker: newWorker, running: make(chan struct{}, q.Threads), fields: len(q.Fields)}
	s.changed.L = &s.mu
	q, keys, err := t.splitKeys(ctx, q)
	if err != nil {
		return err
	}
	ballots := map[int]*spell.Ballot{} // by column, over all the parts
	units := make([]*string, len(q.Fields))
	index := 0 // of the part
	err = t.eachPart(q.Columns(), func(part input.Part, name string, own []int) error {
		local := q
		local.Fields = make([]read.Field, len(own))
		priors := make([]spell.Prior, len(own))
		for i, field := range q.Fields {
			local.Fields[i], priors[i] = t.localField(field, index, own[i], units[i])
		}
		if len(t.parts) > 1 {
			if err := findUnits(ctx, part, local.Fields, priors, units); err != nil {
				return err
			}
		}
		newPiece, watch, err := part.Pass(ctx, local, priors)
		if err != nil {
			return err
		}
		if newPiece, err = t.withKeys(keys, t.source.parts[index], newPiece); err != nil {
			return err
		}
		if err := s.readPart(ctx, name, newPiece); err != nil {
			return err
		}
		if err := t.checkLength(extent{index, q.EveryRow}, s.rows-s.base); err != nil {
			return err
		}
		index++
		return t.reviewPart(watch, ballots, q, name)
	})
	if err != nil || s.err != nil { // s.err may be ErrEnough, after which there is nothing to review
		return err
	}
	return t.reviewScan(ballots, q)
}

// localField returns a field as a part reads it, in which it has its own position, and what is known of it.
func (t *Table) localField(field read.Field, part, position int, unit *string) (read.Field, spell.Prior) {
	guess, guessed := t.guesses[field.Column]
	local := read.Field{Column: position, Kind: field.Kind, Usual: field.Usual, Fitted: field.Fitted && !guessed, Joins: field.Joins}
	if guess.part != part { // a part must not bear out its own guess
		local.Usual = cmp.Or(field.Usual, guess.Spelling)
	}
	prior := spell.Prior{
		Guessed:   guessed,
		Elected:   guess.Ballot != nil,
		Watched:   !t.job.Thorough && !t.checked[use{field.Column, field.Kind}],
		FixedUnit: unit,
	}
	if local.Fitted && (unit == nil || field.Usual.Unit != "") {
		prior.FixedUnit = &field.Usual.Unit
	}
	return local, prior
}

// extent names the rows that a pass has of a part.
type extent struct {
	part     int
	everyRow bool
}

// checkLength finds a part that has changed since an earlier pass.
func (t *Table) checkLength(e extent, rows int64) error {
	if earlier, known := t.lengths[e]; known && earlier != rows {
		return read.InSource(t.source.parts[e.part].Name, input.ErrChanged)
	}
	t.lengths[e] = rows
	return nil
}

// findUnits sets the units that no earlier part has shown, for the fields of which a part has numbers.
func findUnits(ctx context.Context, part input.Part, fields []read.Field, priors []spell.Prior, units []*string) error {
	var open, columns []int
	for i, field := range fields {
		if field.Kind == read.Number && (units[i] == nil || *units[i] == "") {
			open = append(open, i)
			columns = append(columns, field.Column)
		}
	}
	profiles, err := part.Profiles(ctx, columns)
	for k, profile := range profiles {
		unit := profile.Spelling.Unit
		if profile.Kind == read.Number && (priors[open[k]].FixedUnit == nil || spell.IsCurrency(unit)) {
			units[open[k]] = &unit
		}
	}
	return err
}
