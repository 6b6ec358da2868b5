// Package table reads rows of data, from files or from memory, as blocks of
// columns.
//
// A [Source] says where the rows are; most programs only make one, and hand it
// to package regress. Opening it gives a [Table], which can be scanned in
// parallel, more than once, in constant memory.
//
// Delimited text is built in. Each other [Format] is a package to import.
package table

import (
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
)

// Source is a table that is yet to be read.
type Source struct {
	parts   []opener
	options Options
}

// An opener opens one part of a source.
type opener struct {
	name string
	open func(Options, *layout) (Part, error)
	once bool // its rows cannot be had again
}

// IsZero reports whether s is the zero Source, which stands for no table.
func (s Source) IsZero() bool { return len(s.parts) == 0 }

// With returns the same source, read with the options.
func (s Source) With(options Options) Source {
	s.options = options
	return s
}

// Named returns the same source, which messages call by the name.
func (s Source) Named(name string) Source {
	s.parts = slices.Clone(s.parts)
	for i := range s.parts {
		s.parts[i].name = name
	}
	return s
}

// File returns the rows of the files as one table, with their columns matched
// by name. The path "-", or no path, is standard input.
func File(paths ...string) Source {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	var s Source
	for _, path := range paths {
		if path == "-" {
			s.parts = append(s.parts, Reader("standard input", os.Stdin).parts...)
			continue
		}
		s.parts = append(s.parts, opener{name: path, open: func(options Options, known *layout) (Part, error) {
			in, err := openFile(path, options.job)
			if err != nil {
				return nil, err
			}
			return openInput(path, in, options, known)
		}})
	}
	return s
}

// Reader returns the table that r holds, in any format. Messages call it by the
// name. The source can be opened once; a job that needs several passes keeps a
// private temporary copy while it runs. If the job's context ends while r
// stalls, the job returns, and leaves that one read behind.
func Reader(name string, r io.Reader) Source {
	if isNil(reflect.ValueOf(r)) {
		return refused("table.Reader needs a reader, not nil")
	}
	return single(name, func(options Options) (Part, error) {
		in, err := inputOf(r, options.job)
		if err != nil {
			return nil, err
		}
		return openInput(name, in, options, &layout{})
	})
}

func single(name string, open func(Options) (Part, error)) Source {
	return Source{parts: []opener{{name: name, open: func(options Options, _ *layout) (Part, error) { return open(options) }}}}
}

// refused returns a source that fails to open.
func refused(problem string) Source {
	return single(memoryName, func(Options) (Part, error) { return nil, errors.New(problem) })
}

// isNil also sees a nil pointer inside an interface.
func isNil(v reflect.Value) bool { return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() }
