package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var redraw = flag.Bool("redraw", false, "replace docs/images with what the pages' commands draw")

const repository = "../.."

// TestPages runs the commands in each page's console blocks, in order and in
// one folder. Each must print what follows it, where "..." stands for any lines, or for any part of one.
// The page must show the start of every warning, and of the error of a command that fails.
func TestPages(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	guides, _ := filepath.Glob(filepath.Join(repository, "docs", "guides", "*.md"))
	pages = append(pages, guides...)
	for _, page := range append(pages, filepath.Join(repository, "README.md")) {
		text := readFile(t, page)
		if !strings.Contains(text, "```console\n") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			folder := t.TempDir()
			if err := os.CopyFS(filepath.Join(folder, "cmd", "regress", "data"), os.DirFS("data")); err != nil {
				t.Fatal(err)
			}
			for _, block := range regexp.MustCompile("(?s)```console(\n.*?\n)```").FindAllStringSubmatch(text, -1) {
				for _, step := range strings.Split(strings.TrimSuffix(block[1], "\n"), "\n$ ")[1:] {
					command, want, _ := strings.Cut(step+"\n", "\n")
					checkCommand(t, folder, command, want)
				}
			}
			checkImages(t, page, text, folder)
		})
	}
}

func checkCommand(t *testing.T, folder, command, want string) {
	t.Helper()
	got, err := tryShell(t, folder, command)
	if err != nil && !strings.Contains("\n"+want, "\nregress: ") {
		t.Fatalf("$ %s\n%s%v", command, got, err)
	}
	if !outputPattern(want).MatchString(got) {
		t.Errorf("$ %s\nprinted:\n%s\nbut the page has:\n%s", command, got, want)
	}
	for _, warning := range hiddenWarnings(got, want) {
		t.Errorf("$ %s\nprinted this, which the page hides:\n%s", command, warning)
	}
}

// hiddenWarnings returns the warnings in some output of which a page does not show even the first words.
func hiddenWarnings(got, want string) []string {
	hidden := regexp.MustCompile(`(?m)^warning: .*\n`).FindAllString(got, -1)
	for _, shown := range regexp.MustCompile(`(?m)^warning: [^.\n].*\n`).FindAllString(want, -1) {
		if i := slices.IndexFunc(hidden, outputPattern(shown).MatchString); i >= 0 {
			hidden = slices.Delete(hidden, i, i+1)
		}
	}
	return hidden
}

func TestHiddenWarningsAreFound(t *testing.T) {
	const got = "RMSE 1\nwarning: the first\nwarning: the second\n"
	for want, hidden := range map[string]int{
		got: 0, "...\n": 2, "...\nwarning: ...\n": 2, "...\nwarning: the f...\n...\n": 1, "...\nwarning: the ...\nwarning: the ...\n": 0,
	} {
		if found := hiddenWarnings(got, want); len(found) != hidden {
			t.Errorf("%q hides %q", want, found)
		}
	}
}

func outputPattern(want string) *regexp.Regexp {
	pattern := regexp.MustCompile(`(?m)^\\.\\.\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(want), `(?:.*\n)*`)
	return regexp.MustCompile(`\A` + strings.ReplaceAll(pattern, `\.\.\.`, `.*`) + `\z`)
}

// checkImages wants each of a page's pictures to exist, and replaces those that its commands drew if that was asked.
func checkImages(t *testing.T, page, text, folder string) {
	for _, link := range regexp.MustCompile(`!\[.*?\]\((.*?)\)`).FindAllStringSubmatch(text, -1) {
		path := filepath.Join(filepath.Dir(page), link[1])
		if drawn, err := os.ReadFile(filepath.Join(folder, filepath.Base(path))); err == nil && *redraw {
			if err := os.WriteFile(path, drawn, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := os.Stat(path); err != nil {
			t.Errorf("%v; run go test ./cmd/regress -run Pages -redraw", err)
		}
	}
}

// TestDemosPrintTheirCommands runs what each demo says would do the same.
func TestDemosPrintTheirCommands(t *testing.T) {
	for _, d := range demos() {
		folder := t.TempDir()
		_, rest, _ := strings.Cut(shell(t, folder, "regress demo "+d.name), "\n$ ")
		commands, want, _ := strings.Cut(rest, "\n\n")
		saving, fitting, _ := strings.Cut(commands, "\n$ ")
		shell(t, folder, saving)
		if got := shell(t, folder, fitting); got != want || !strings.Contains(got, "RMSE") && !strings.Contains(got, "Deviance") {
			t.Errorf("$ %s\nprinted:\n%s\nbut the demo has:\n%s", fitting, got, want)
		}
	}
}

// shell returns all that a command prints, which must succeed.
func shell(t *testing.T, folder, command string) string {
	t.Helper()
	output, err := tryShell(t, folder, command)
	if err != nil {
		t.Fatalf("$ %s\n%s%v", command, output, err)
	}
	return output
}

// tryShell runs a command. TestMain has put regress on the PATH.
func tryShell(t *testing.T, folder, command string) (string, error) {
	t.Helper()
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("skipped, since there is no sh to run the commands")
	}
	cmd := exec.Command(sh, "-c", command)
	cmd.Dir = folder
	cmd.Env = append(os.Environ(), "COLUMNS=72", "LINES=20", "GORACE=atexit_sleep_ms=0")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
