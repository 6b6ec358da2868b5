// Package atomicfile writes files that are either whole or untouched, and
// temporary ones that leave nothing behind.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// drafts holds the paths of the files being written.
var drafts = struct {
	sync.Mutex
	paths map[string]bool
}{paths: map[string]bool{}}

// Write calls fill on a draft beside the path, and renames it into place only
// if all went well. It follows links, and keeps an old file's permissions. A
// device or a pipe cannot be replaced, and is written directly.
func Write(path string, fill func(io.Writer) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		return errors.Join(fill(f), f.Close())
	}

	draft := filepath.Join(filepath.Dir(target), ".regress-"+rand.Text()[:10])
	f, link, err := create(draft)
	defer discard(draft, f)
	if err == nil && old != nil {
		err = f.Chmod(old.Mode().Perm())
	}
	if err != nil {
		return cannotWrite(path, err)
	}
	w := bufio.NewWriter(f)
	err = fill(w)
	if failure := w.Flush(); failure != nil {
		return cannotWrite(path, failure)
	}
	if err != nil {
		return err
	}
	for _, step := range []func() error{f.Sync, link, f.Close, func() error { return os.Rename(draft, target) }} {
		if err := step(); err != nil {
			return cannotWrite(path, err)
		}
	}
	return nil
}

// create opens a draft, which has its name once link has been called.
func create(draft string) (f *os.File, link func() error, err error) {
	drafts.Lock()
	defer drafts.Unlock()
	drafts.paths[draft] = true
	if f = createUnnamed(filepath.Dir(draft)); f != nil {
		return f, func() error {
			drafts.Lock()
			defer drafts.Unlock()
			return giveName(f, draft)
		}, nil
	}
	f, err = os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return f, func() error { return nil }, err
}

func cannotWrite(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // its path is the draft's
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func discard(draft string, f *os.File) {
	drafts.Lock()
	defer drafts.Unlock()
	// After a rename, the file is closed and the draft is gone, so both of these fail harmlessly.
	_ = f.Close()
	_ = os.Remove(draft)
	delete(drafts.paths, draft)
}

// Abandon removes every draft, and blocks all writing for good. It is for a
// process that is about to exit on a signal.
func Abandon() {
	drafts.Lock()
	for draft := range drafts.paths {
		_ = os.Remove(draft)
	}
}
