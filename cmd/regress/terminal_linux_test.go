package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"golang.org/x/sys/unix"
)

// inTerminal returns what a command shows in a window of 50 columns, which is also its standard input.
func inTerminal(t *testing.T, folder, command string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("skipped, since there is no pseudo-terminal:", err)
	}
	defer screen.Close()
	fd := int(screen.Fd())
	number, _ := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	_ = unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0)
	_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 20, Col: 50})
	window, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = folder
	cmd.Stdin = window
	cmd.Stdout = window
	cmd.Stderr = window
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", "COLUMNS=", "LINES=", "GORACE=atexit_sleep_ms=0")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	window.Close()
	shown, _ := io.ReadAll(screen) // which ends in an error once the window is closed
	if err := cmd.Wait(); err != nil {
		t.Fatalf("$ %s\n%s%v", command, shown, err)
	}
	return string(shown)
}

func TestPicturesInATerminal(t *testing.T) {
	folder := t.TempDir()
	shell(t, folder, "regress demo descent --data . -o m.json")
	for command, want := range map[string][]string{
		"regress fit dose.csv":                     {"Fit", "•"},
		"cat dose.csv | regress fit":               {"Fit", "•"},
		"regress fit diabetes.csv --solver sgd":    {"Epoch"},
		"regress demo overfitting":                 {"Training error", "Cross-validated error"},
		"regress plot m.json":                      {"\x1b["},
		"regress fit diabetes.csv":                 nil,
		"regress fit dose.csv --json":              nil,
		"regress fit dose.csv | cat":               nil,
		"regress report m.json -o from-model.html": nil,
	} {
		shown := inTerminal(t, folder, command)
		if strings.Contains(shown, "┤") != (want != nil) {
			t.Errorf("$ %s\n%s", command, shown)
		}
		for _, part := range want {
			if !strings.Contains(shown, part) {
				t.Errorf("$ %s\n%s\nlacks %q", command, shown, part)
			}
		}
	}
	plain := strings.Split(inTerminal(t, folder, "NO_COLOR=1 regress plot m.json dose.csv"), "\r\n")
	for _, line := range plain {
		if strings.Contains(line, "\x1b") || uniseg.StringWidth(line) > 50 || len(plain) > 20 {
			t.Fatalf("this is coloured, or does not fit 50 by 20:\n%s", strings.Join(plain, "\n"))
		}
	}
}
