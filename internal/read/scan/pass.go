package scan

import (
	"context"
	"errors"
	"sync"

	"github.com/regress/regress/internal/read"
)

// pass is the state that the workers of one pass share.
type pass struct {
	newWorker func() read.Worker
	workers   []read.Worker
	running   chan struct{} // a token for each thread
	helpers   sync.WaitGroup
	fields    int

	// These describe the current part.
	name     string
	newPiece func() read.Piece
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

// readPart hands all the rows of a part to the workers.
func (s *pass) readPart(ctx context.Context, name string, newPiece func() read.Piece) error {
	s.name = name
	s.newPiece = newPiece
	s.base = s.rows
	s.started = 1
	s.exhausted = false
	s.work(ctx, s.worker(0))
	s.helpers.Wait()
	return s.err
}

func (s *pass) worker(i int) read.Worker {
	if i == len(s.workers) {
		s.workers = append(s.workers, s.newWorker())
	}
	return s.workers[i]
}

func (s *pass) work(ctx context.Context, w read.Worker) {
	piece := s.newPiece()
	defer piece.Release()
	b := &read.Block{Columns: make([]read.Column, s.fields), Origin: read.Origin{Source: s.name, Base: s.base, Piece: piece}}
	for {
		s.running <- struct{}{}
		turn, err := s.claim(ctx, piece)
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
func (s *pass) claim(ctx context.Context, piece read.Piece) (turn int, err error) {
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
func (s *pass) read(ctx context.Context, w read.Worker, b *read.Block, turn int, err error) error {
	var rows int
	if err == nil {
		rows, err = b.Origin.Piece.Count()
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

	for from := 0; from < rows && err == nil; from += read.BlockRows {
		b.Rows = min(read.BlockRows, rows-from)
		b.First = first + int64(from)
		b.Origin.From = from
		if err = b.Origin.Piece.Fill(b, from); err == nil {
			err = w.Take(b)
		}
		if err == nil {
			err = ctx.Err()
		}
	}
	return err
}

// commit waits for the piece's turn, and reports whether the scan goes on.
func (s *pass) commit(w read.Worker, turn int, err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.committed != turn && s.err == nil {
		s.changed.Wait()
	}
	if s.err != nil {
		return false
	}
	if enough := errors.Is(err, read.ErrEnough); w.Commit != nil && (err == nil || enough) {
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
