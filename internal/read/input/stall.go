package input

import (
	"context"
	"io"
	"sync/atomic"
)

// await returns the outcome of a call, unless the context ends first. The call then goes on alone.
func await[T any](ctx context.Context, call func() (T, error)) (value T, err error) {
	if ctx.Done() == nil {
		return call()
	}
	if err := ctx.Err(); err != nil {
		return value, err
	}
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := call()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

// awaitRead is await for a read. That fills a spare buffer, since p is the caller's again if the wait ends early.
func awaitRead(ctx context.Context, p, spare []byte, read func([]byte) (int, error)) (int, error) {
	n, err := await(ctx, func() (int, error) { return read(spare) })
	return copy(p, spare[:n]), err
}

// stalling is a reader that may never return.
type stalling struct {
	r     io.Reader
	job   *Job
	taken atomic.Int64 // bytes
	spare []byte
	err   error // of a read that was left behind, and whose bytes are lost
}

func (s *stalling) Read(p []byte) (int, error) {
	n, err := s.read(p)
	s.taken.Add(int64(n))
	return n, err
}

func (s *stalling) read(p []byte) (int, error) {
	ctx := s.job.ctx
	switch {
	case s.err != nil:
		return 0, s.err
	case ctx.Done() == nil:
		return s.r.Read(p)
	case len(s.spare) < len(p):
		s.spare = make([]byte, len(p))
	}
	n, err := awaitRead(ctx, p, s.spare[:len(p)], s.r.Read)
	if err != nil {
		s.err = ctx.Err()
	}
	return n, err
}

// stallingAt is stalling for reads at any offset.
type stallingAt struct {
	r   io.ReaderAt
	job *Job
}

func (s stallingAt) ReadAt(p []byte, offset int64) (int, error) {
	if s.job.ctx.Done() == nil {
		return s.r.ReadAt(p, offset)
	}
	return awaitRead(s.job.ctx, p, make([]byte, len(p)), func(spare []byte) (int, error) { return s.r.ReadAt(spare, offset) })
}
