package rows

// Thinned returns about one in so many of the rows, in runs that are spread through the table.
// It has no moments of its own. It is nil unless the rows are cached, in enough runs.
func (d *Data) Thinned(every int) *Data {
	const fewest = 2
	if d.cache == nil || len(d.cache.pieces) < fewest*every {
		return nil
	}
	thinned := &cache{inputs: d.cache.inputs, levels: d.cache.levels, numberings: map[numberingKey]*numbering{}}
	for k := every / 2; k < len(d.cache.pieces); k += every {
		thinned.pieces = append(thinned.pieces, d.cache.pieces[k])
	}
	t := *d.Training
	t.cache, t.Sample = thinned, nil
	return &Data{Training: &t, Design: d.Design, Needs: d.Needs, Layout: d.Layout}
}

// Sampled returns one in so many of the rows, a power of two, in the same folds. They are yet to be summed, and are then cached.
// Their Sample is that of all the rows.
func (t *Training) Sampled(every int64) *Training {
	sampled, table := *t, *t.Table
	table.Every = every
	sampled.Table, sampled.cache = &table, nil
	return &sampled
}
