package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"golang.org/x/sys/unix"
)

// inTerminal returns what a command shows in a window of 50 columns, which is also its standard input.
func inTerminal(t *testing.T, folder, command string) string {
	t.Helper()
	return inTerminalWatching(t, folder, command, func(string) {})
}

// inTerminalWatching is inTerminal, and tells a function of all that has been shown, as it grows.
func inTerminalWatching(t *testing.T, folder, command string, watch func(soFar string)) string {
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
	var shown []byte
	for more := make([]byte, 4096); err == nil; { // reading ends in an error once the window is closed
		var n int
		n, err = screen.Read(more)
		shown = append(shown, more[:n]...)
		watch(string(shown))
	}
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

// The pipe stays open until the status line has been seen, so nothing here is timed.
func TestALongRunShowsThatItIsWorkingAndThenErasesThat(t *testing.T) {
	folder := t.TempDir()
	const command = `(printf 'x,y\n1,2\n2,5\n3,5\n'; until [ -e seen ]; do sleep 0.1; done) | regress fit --json`
	shown := inTerminalWatching(t, folder, command, func(soFar string) {
		if strings.Contains(soFar, "working, ") {
			_ = os.WriteFile(filepath.Join(folder, "seen"), nil, 0o600)
		}
	})
	if !strings.Contains(shown, "s\x1b[K\r\x1b[K{") {
		t.Errorf("it shows %q", shown)
	}
}
