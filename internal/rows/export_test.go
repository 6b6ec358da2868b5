package rows

// PretendLength makes a short table be planned for as a long one.
func (t *Training) PretendLength(rows int64) { t.length = rows }

// CachedPieces returns how many pieces of the rows the cache has in memory, and how many in its file.
func (t *Training) CachedPieces() (inMemory, inFile int) {
	if t.cache == nil {
		return 0, 0
	}
	for _, p := range t.cache.pieces {
		if p.runs[0].numbers.InMemory() {
			inMemory++
		} else {
			inFile++
		}
	}
	return inMemory, inFile
}
