package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestFilesAreWrittenBeforeAClosedPipeEndsTheRun(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	page := filepath.Join(t.TempDir(), "p.html")
	model := filepath.Join(t.TempDir(), "m.json")
	fit := exec.Command("regress", "fit", "data/dose.csv", "--report", page, "-o", model)
	fit.Stdout = writer
	if fit.Run() == nil {
		t.Fatal("printing to a closed pipe succeeded")
	}
	for _, path := range []string{page, model} {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}
