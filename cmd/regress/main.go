// Regress fits regression models to tables of any length. Run "regress help".
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fields"
)

// Exit statuses.
const (
	exitFailed       = 1 // the data or the fit
	exitWrongCall    = 2
	exitAnotherRound = 3
	exitInterrupted  = 130
)

// version is set by the linker in a release.
var version string

func main() {
	// A signal ends the process at once, even inside a read from a pipe. Only
	// the drafts of output files need clearing away.
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		<-signals
		status.end()
		atomicfile.Abandon()
		os.Exit(exitInterrupted)
	}()
	if isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		status.watch()
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	started := false
	root := newRoot()
	root.SetArgs(args)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteC()
	status.end()
	if err == nil {
		return 0
	}
	if errors.Is(err, errAnotherRound) {
		return exitAnotherRound
	}
	if !started {
		fmt.Fprintf(stderr(), "regress: %s (see '%s --help')\n", strings.Join(strings.Fields(err.Error()), " "), cmd.CommandPath())
		return exitWrongCall
	}
	fmt.Fprintln(stderr(), "regress:", words.Printable(fields.ForCommand(err))+columnsHint(cmd, err))
	if fault, ok := errors.AsType[*regress.FormulaError](err); ok {
		pointAt(fault)
		return exitWrongCall
	}
	if _, badCall := errors.AsType[wrongCall](err); badCall || errors.Is(err, regress.ErrOption) {
		return exitWrongCall
	}
	return exitFailed
}

func newRoot() *cobra.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := &cobra.Command{
		Use:   "regress",
		Short: "Fit regression models to tables of any length, exactly",
		Example: `  regress demo
  regress fit 'price ~ poly(area, 2) + city' homes.csv -o model.json
  regress predict model.json new.csv --interval prediction`,
		Version:       cmp.Or(version, "(devel)"),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(newDemo(), newColumns(), newFit(), newSelect(), newPredict(), newScore(), newShow(), newTest(), newEffects(),
		newPlot(), newReport(), newExport(), newUpdate(), newPlan(), newShard(), newMerge())
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
		cmd.SetUsageFunc(usage)
	}
	return root
}

// wrongCall is an error in the arguments.
type wrongCall string

func (w wrongCall) Error() string { return string(w) }

// pointAt draws a caret under the fault in a formula, for a person at a terminal.
func pointAt(fault *regress.FormulaError) {
	if isTerminal(os.Stderr) && len(fault.Formula) < 200 {
		before := uniseg.StringWidth(words.Printable(fault.Formula[:fault.Offset]))
		fmt.Fprintf(stderr(), "\n  %s\n  %s^\n", words.Printable(fault.Formula), strings.Repeat(" ", before))
	}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
