package input

import (
	"context"
	"sync/atomic"

	"github.com/regress/regress/internal/read"
)

// Job is what the parts of an open table share with it.
type Job struct {
	Options read.Options
	// Thorough makes every row count as evidence, and not only the first ones.
	Thorough bool
	// Late is a column that the first rows lack, once a pass has met one.
	Late atomic.Pointer[LateColumn]

	ctx context.Context // of the call in hand; a wait for a reader ends with it
}

// LateColumn is one that the first rows of a part lack. Its name is "" if it has none.
type LateColumn struct{ Source, Name string }

// NewJob returns a job whose waits end with the context, unless a call sets its own.
func NewJob(ctx context.Context, options read.Options) *Job { return &Job{Options: options, ctx: ctx} }

// Context returns the context of the call in hand.
func (j *Job) Context() context.Context { return j.ctx }

// During sets the context of a call. The function returned ends the call, and
// gives a failure its true cause, which a format may have put in its own words.
func (j *Job) During(ctx context.Context) (end func(*error)) {
	outer := j.ctx
	j.ctx = ctx
	return func(err *error) {
		j.ctx = outer
		if *err != nil && ctx.Err() != nil {
			*err = ctx.Err()
		}
	}
}
