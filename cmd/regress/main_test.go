package main

import (
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"regress": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"refused": refused, "again": again},
	})
}

// refused is the script command "refused STATUS ARG...". It runs regress, and
// wants that exit status, no output, and one line on standard error.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	exit, _ := errors.AsType[*exec.ExitError](ts.Exec("regress", args[1:]...))
	if exit == nil || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", exit, args[0])
	}
	if out, message := ts.ReadFile("stdout"), ts.ReadFile("stderr"); out != "" || !oneLine.MatchString(message) {
		ts.Fatalf("want one line of error and no output")
	}
}

// again is the script command "again ARG...". It runs regress, and wants it to ask quietly for another round.
func again(ts *testscript.TestScript, _ bool, args []string) {
	exit, _ := errors.AsType[*exec.ExitError](ts.Exec("regress", args...))
	if exit == nil || exit.ExitCode() != exitAnotherRound || ts.ReadFile("stderr") != "" {
		ts.Fatalf("got %v, want exit status 3 and no message", exit)
	}
}

var oneLine = regexp.MustCompile(`\Aregress: .+\n\z`)
