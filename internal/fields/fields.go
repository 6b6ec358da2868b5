// Package fields rewords errors for a Go caller.
//
// Every message is written once, with the command's flags. Each public call passes its
// error through [ForGo], which names fields in their place, and the command prints [ForCommand].
package fields

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// reworded is an error in both its forms.
type reworded struct {
	withFields, withFlags string
	cause                 error
}

func (e *reworded) Error() string { return e.withFields }
func (e *reworded) Unwrap() error { return e.cause }

// Errorf is [read.Errorf] for a message that has flags, and goes straight to a Go caller.
func Errorf(cause error, format string, args ...any) error {
	return ForGo(read.Errorf(cause, format, args...))
}

// ForGo returns an error that names fields where err names flags, and in which errors.Is and errors.As find all that
// they do in err. A *read.Error or a *read.OptionError keeps its type. An error with nothing to reword is returned as it is.
func ForGo(err error) error {
	if err == nil || has[*reworded](err) || has[*formula.Error](err) {
		return err
	}
	message := err.Error()
	if option, ok := errors.AsType[*read.OptionError](err); ok && option.Error() == message {
		result := &read.OptionError{Option: option.Option, Field: cmp.Or(names[option.Option], option.Option), Problem: rename(option.Problem)}
		result.Cause = &reworded{result.Error(), message, err}
		return result
	}
	if fault, ok := errors.AsType[*read.Error](err); ok && fault.Error() == message {
		result := *fault
		result.Problem = rename(fault.Problem)
		if result.Problem == fault.Problem {
			return err
		}
		result.Cause = &reworded{result.Problem, fault.Problem, err}
		return &result
	}
	if inner := errors.Unwrap(err); inner != nil && strings.HasSuffix(message, ": "+inner.Error()) {
		// What comes before the inner error is the name of a file, which must not change.
		name := strings.TrimSuffix(message, inner.Error())
		inner = ForGo(inner)
		return withMessage(err, name+inner.Error(), errors.Join(inner, err))
	}
	return withMessage(err, rename(message), err)
}

// Reword is [ForGo] in place, for a defer statement.
func Reword(err *error) { *err = ForGo(*err) }

// ForCommand returns an error's message as it was written, with flags.
func ForCommand(err error) string {
	if both, ok := errors.AsType[*reworded](err); ok {
		return strings.Replace(err.Error(), both.withFields, both.withFlags, 1)
	}
	return err.Error()
}

func has[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// withMessage returns err itself if the message is its own.
func withMessage(err error, message string, cause error) error {
	if message == err.Error() {
		return err
	}
	return &reworded{message, err.Error(), cause}
}

// mention matches quoted text, or else a word with "--" in it and any word after that.
var mention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|[^\s("]*--[^\s,;)"]+(?: [a-z]+\b)?`)
})

// rename replaces each flag in a message. Quoted text, and a word that only holds a flag, are in no entry, and so stay.
func rename(message string) string {
	if !strings.Contains(message, "--") {
		return message
	}
	return mention().ReplaceAllStringFunc(message, func(text string) string {
		if name, known := names[text]; known {
			return name
		}
		flag, _, _ := strings.Cut(text, " ")
		flag = strings.TrimRight(flag, ".:")
		if name, known := names[flag]; known {
			return name + strings.TrimPrefix(text, flag)
		}
		return text
	})
}
