package fields

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
)

func TestErrorsHaveBothForms(t *testing.T) {
	const file = "run --ridge 2.csv"
	option := &read.OptionError{Option: "--lr", Problem: "needs --solver"}
	fault := &read.Error{Place: read.Place{Source: file, Line: 3}, Column: "--na", Problem: "say --na", Cause: read.ErrBadCell}
	for want, err := range map[string]error{
		"raise Spec.Ridge, or leave out Spec.NoScale. See": errors.New("raise --ridge, or leave out --no-scale. See"),
		"(SkipUnseen skips such rows)":                     errors.New("(--unseen missing skips such rows)"),
		"export.C, not export.Format csv":                  errors.New("--to c, not --to csv"),
		`"a \" --lr b" and Spec.Descent.Rate`:              errors.New(`"a \" --lr b" and --lr`),
		"`a --lr b`, a--lr, --lr.csv and Level":            errors.New("`a --lr b`, a--lr, --lr.csv and --level"),

		"Spec.Descent.Rate needs Spec.Solver":                  option,
		file + ": Spec.Descent.Rate needs Spec.Solver":         read.InSource(file, option),
		file + `: line 3, column "--na": say table.Options.NA`: fault,
		file + ": say table.Options.Sheet":                     read.InSource(file, errors.New("say --sheet")),
	} {
		got := ForGo(ForGo(err))
		if got.Error() != want || !errors.Is(got, err) {
			t.Errorf("got %q, want %q with its cause", got, want)
		}
		if text := ForCommand(fmt.Errorf("a.json: %w", got)); text != "a.json: "+err.Error() {
			t.Errorf("the command would print %q for %q", text, err)
		}
	}
	for err, want := range map[error]string{option: "*read.OptionError", fault: "*read.Error"} {
		if got := fmt.Sprintf("%T", ForGo(err)); got != want {
			t.Errorf("%v became a %s", err, got)
		}
	}
	inner, _ := errors.AsType[*read.OptionError](ForGo(read.InSource(file, option)))
	if inner.Option != "--lr" || inner.Field != "Spec.Descent.Rate" || !errors.Is(inner, read.ErrOption) {
		t.Errorf("within another error, the option is %+v", *inner)
	}
	if plain := read.InSource(file, io.EOF); has[*reworded](ForGo(plain)) || ForGo(nil) != nil {
		t.Error("an error with no flag was changed")
	}
}

// flagsIn returns the flags in a file's strings, and those that it gives an optimiser's Refuse without their dashes.
func flagsIn(file *ast.File) (flags []string) {
	flag := regexp.MustCompile(`--[a-z]+(-[a-z]+)*`)
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.BasicLit:
			flags = append(flags, flag.FindAllString(node.Value, -1)...)
		case *ast.CallExpr:
			if !strings.Contains(fmt.Sprint(node.Fun), "Refuse") || len(node.Args) == 0 {
				continue
			}
			if first, ok := node.Args[0].(*ast.BasicLit); ok {
				option, _ := strconv.Unquote(first.Value)
				if names[option] == "" {
					flags = append(flags, "--"+strings.TrimPrefix(option, "--"))
				}
			}
		}
	}
	return flags
}

func TestEveryFlagInTheSourceHasAName(t *testing.T) {
	t.Chdir("../..")
	found := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{"cmd", "bench", "testdata", "fields", ".git"}, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, flag := range flagsIn(file) {
			found++
			if names[flag] == "" {
				t.Errorf("%s mentions %s, which names.go lacks", path, flag)
			}
		}
		return nil
	})
	if err != nil || found < 50 {
		t.Errorf("found %d flags: %v", found, err)
	}
}
