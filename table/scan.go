package table

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/regress/regress/internal/base/parallel"
)

// ErrEnough ends a scan early, and without error, when a [Worker] returns it.
var ErrEnough = errors.New("enough rows")

// Query describes one pass over a table.
type Query struct {
	Fields  []Field
	Threads int // 0 uses every processor
	// Last promises that no pass follows, so a stream need not be kept.
	Last bool
	// EveryRow keeps the rows of bare separators, so that output can line up with the
	// input. It keeps rows of totals too, which are missing in all but Raw fields.
	EveryRow bool
	// UsualNA is the [Options.NA] of a table like this one. It holds unless this has its own.
	UsualNA []string
	// EveryColumn says that the job counts on [Table.Names] to be all the columns, though some formats take them from the first rows.
	EveryColumn bool

	review *review
}

func (q Query) columns() []int {
	columns := make([]int, len(q.Fields))
	for i, field := range q.Fields {
		columns[i] = field.Column
	}
	return columns
}

// Worker is one thread's share of a scan.
//
// The table is cut into pieces at places that depend on the data alone. A
// worker takes the blocks of a piece in order, while other workers take other
// pieces; then it commits. Commits run one at a time, in the order of the
// table. A job that gathers in Take and publishes in Commit therefore gives
// the same bits on any number of threads.
type Worker struct {
	Take   func(*Block) error
	Commit func() error // may be nil
}

// Scan runs a query. It calls newWorker, one call at a time, whenever it needs
// another worker. Of several errors it returns the one earliest in the table.
func (t *Table) Scan(ctx context.Context, q Query, newWorker func() Worker) (err error) {
	defer t.job.during(ctx)(&err)
	q.review = &review{ballots: map[int]*ballot{}}
	q.Threads = parallel.Threads(q.Threads)
	s := &scan{newWorker: newWorker, running: make(chan struct{}, q.Threads), fields: len(q.Fields)}
	s.changed.L = &s.mu
	units := make([]*string, len(q.Fields))
	index := 0 // of the part
	err = t.eachPart(q.columns(), func(part Part, name string, own []int) (err error) {
		local := q
		local.Fields = make([]Field, len(own))
		for i, field := range q.Fields {
			local.Fields[i] = t.localField(field, index, own[i], units[i])
		}
		if len(t.parts) > 1 {
			if err := findUnits(ctx, part, local.Fields, units); err != nil {
				return err
			}
		}
		if s.newPiece, err = part.Pass(ctx, local); err != nil {
			return err
		}
		s.name, s.base, s.started, s.exhausted = name, s.rows, 1, false
		s.work(ctx, s.worker(0))
		s.helpers.Wait()
		if s.err != nil {
			return s.err
		}
		if err := t.checkLength(extent{index, q.EveryRow}, s.rows-s.base); err != nil {
			return err
		}
		index++
		return t.reviewPart(q.review, q, name)
	})
	if err != nil || s.err != nil {
		return err
	}
	return t.reviewScan(q.review, q)
}

// localField returns a field as a part reads it, in which it has its own position.
func (t *Table) localField(field Field, part, position int, unit *string) Field {
	guess, guessed := t.guesses[field.Column]
	local := Field{Column: position, Kind: field.Kind, Usual: field.Usual, unit: unit}
	if guess.part != part { // a part must not bear out its own guess
		local.Usual = cmp.Or(field.Usual, guess.Spelling)
	}
	local.guessed = guessed
	local.elected = guess.ballot != nil
	local.watched = !t.job.thorough && !t.checked[use{field.Column, field.Kind}]
	local.Fitted = field.Fitted && !guessed
	if local.Fitted && (unit == nil || field.Usual.Unit != "") {
		local.unit = &field.Usual.Unit
	}
	return local
}

// extent names the rows that a pass has of a part.
type extent struct {
	part     int
	everyRow bool
}

// checkLength finds a part that has changed since an earlier pass.
func (t *Table) checkLength(e extent, rows int64) error {
	if earlier, known := t.lengths[e]; known && earlier != rows {
		return readError(t.source.parts[e.part].name, errChanged)
	}
	t.lengths[e] = rows
	return nil
}

// findUnits sets the units that no earlier part has shown, for the fields of which a part has numbers.
func findUnits(ctx context.Context, part Part, fields []Field, units []*string) error {
	var open, columns []int
	for i, field := range fields {
		if field.Kind == Number && (units[i] == nil || *units[i] == "") {
			open, columns = append(open, i), append(columns, field.Column)
		}
	}
	profiles, err := part.Profiles(ctx, columns)
	for k, profile := range profiles {
		unit := profile.Spelling.Unit
		currency := unit != percent && (&figure{unit: []byte(unit)}).signed()
		if profile.Kind == Number && (fields[open[k]].unit == nil || currency) {
			units[open[k]] = &unit
		}
	}
	return err
}

// scan is the state that the workers of one pass share.
type scan struct {
	newWorker func() Worker
	workers   []Worker
	running   chan struct{} // a token for each thread
	helpers   sync.WaitGroup
	fields    int

	// These describe the current part.
	name     string
	newPiece func() Piece
	base     int64 // rows in earlier parts

	claiming  sync.Mutex
	claimed   int
	started   int // workers
	exhausted bool

	mu                 sync.Mutex
	changed            sync.Cond
	counted, committed int // pieces
	rows               int64
	err                error
}

func (s *scan) worker(i int) Worker {
	if i == len(s.workers) {
		s.workers = append(s.workers, s.newWorker())
	}
	return s.workers[i]
}

func (s *scan) work(ctx context.Context, w Worker) {
	b := &Block{Columns: make([]Column, s.fields), name: s.name, base: s.base, piece: s.newPiece()}
	if piece, ok := b.piece.(interface{ release() }); ok {
		defer piece.release()
	}
	for {
		s.running <- struct{}{}
		turn, err := s.claim(ctx, b.piece)
		if turn >= 0 {
			err = s.read(ctx, w, b, turn, err)
		}
		<-s.running
		if turn < 0 || !s.commit(w, turn, err) {
			return
		}
	}
}

// claim returns the position of the piece among all, or −1 if none is left.
func (s *scan) claim(ctx context.Context, piece Piece) (turn int, err error) {
	s.claiming.Lock()
	defer s.claiming.Unlock()
	if s.exhausted {
		return -1, nil
	}
	more, err := piece.Claim()
	s.exhausted = !more || err != nil
	// Spare workers keep the threads busy while others wait for their turn to commit.
	if threads := cap(s.running); !s.exhausted && threads > 1 && s.started < threads+1+threads/4 {
		w := s.worker(s.started)
		s.started++
		s.helpers.Go(func() { s.work(ctx, w) })
	}
	s.claimed++
	return s.claimed - 1, err
}

// read hands a claimed piece to the worker, block by block.
func (s *scan) read(ctx context.Context, w Worker, b *Block, turn int, err error) error {
	var rows int
	if err == nil {
		rows, err = b.piece.Count()
	}
	s.mu.Lock()
	for s.counted != turn {
		s.changed.Wait()
	}
	first := s.rows
	s.rows += int64(rows)
	s.counted++
	s.changed.Broadcast()
	s.mu.Unlock()

	for from := 0; from < rows && err == nil; from += BlockRows {
		b.Rows, b.First, b.from = min(BlockRows, rows-from), first+int64(from), from
		if err = b.piece.Fill(b, from); err == nil {
			err = w.Take(b)
		}
		if err == nil {
			err = ctx.Err()
		}
	}
	return err
}

// commit waits for the piece's turn, and reports whether the scan goes on.
func (s *scan) commit(w Worker, turn int, err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.committed != turn && s.err == nil {
		s.changed.Wait()
	}
	if s.err != nil {
		return false
	}
	if enough := errors.Is(err, ErrEnough); w.Commit != nil && (err == nil || enough) {
		s.mu.Unlock()
		if failure := w.Commit(); failure != nil {
			err = failure
		}
		s.mu.Lock()
	}
	s.err = err
	s.committed++
	s.changed.Broadcast()
	return err == nil
}
