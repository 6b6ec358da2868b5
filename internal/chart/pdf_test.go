package chart

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"math"
	"os/exec"
	"strings"
	"testing"
)

// sampler has every shape, and text that is level, upright, slanted and raised.
func sampler() *Figure {
	x := []float64{0, 1e-8, 1e-7, 1e-6}
	low, high := []float64{1, 2, 4, 5}, []float64{2, 4, 5, 7}
	doses := Panel{X: Axis{Label: "Dose (µM)", Scale: Log}, Y: Axis{Label: "Сигнал"}, Inset: []string{"EC₅₀ = 3 ± 1"}}
	doses.Add(Mark{Shape: Band, Ink: Blue, X: x, Y: low, To: high, Opacity: 0.3, Legend: "Band"})
	doses.Add(Mark{Shape: ErrorBars, X: x, Y: low, To: high})
	for i, shape := range []Shape{Dots, Rings, Crosses, Diamonds, Line, Dashes} {
		doses.Add(Mark{Shape: shape, Ink: Hue(i), X: x, Y: []float64{float64(i), 1, 3, float64(2 * i)}})
	}
	names := Panel{X: Axis{Names: strings.Fields(strings.Repeat("(control) ", 9))}}
	crowded := Mark{Opacity: 0.5}
	for i := range 2 * crowd {
		crowded.X, crowded.Y = append(crowded.X, float64(i%9)), append(crowded.Y, math.Sin(float64(i)))
	}
	names.Add(crowded)
	return &Figure{Title: `A title (with \ and β)`, Description: "😀", Panels: []Panel{doses, names}}
}

func pdfOf(t *testing.T, f *Figure, size Size) []byte {
	t.Helper()
	var file bytes.Buffer
	if warnings, err := f.PDF(&file, size); err != nil || warnings != nil {
		t.Fatal(warnings, err)
	}
	return file.Bytes()
}

func TestPDFIsRepeatableVectorsWithItsFont(t *testing.T) {
	file := pdfOf(t, sampler(), Size{336, 480})
	if !bytes.Equal(file, pdfOf(t, sampler(), Size{336, 480})) {
		t.Error("the same figure gave other bytes")
	}
	for _, want := range []string{"/MediaBox [0 0 252.00 360.00]", "/FontFile2", "/Count 1\n"} {
		if !bytes.Contains(file, []byte(want)) {
			t.Errorf("the file lacks %q", want)
		}
	}
	if bytes.Contains(file, []byte("/Subtype /Image")) {
		t.Error("the file holds an image")
	}
}

func TestPDFTakesAnyCharacter(t *testing.T) {
	if _, err := titled("😀 기온 \x00\xff \U0010ffff").PDF(io.Discard, Size{200, 200}); err != nil {
		t.Error(err)
	}
}

// poppler runs one of that library's programs on a file.
func poppler(t *testing.T, file []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("skipped, since %s is not installed; it is in Debian's poppler-utils", program)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(file), &complaints
	output, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatal(err, complaints.String())
	}
	return output
}

func TestPDFHoldsItsTextAsText(t *testing.T) {
	text := string(poppler(t, pdfOf(t, sampler(), Size{Width: 820}), "pdftotext", "-", "-"))
	for _, want := range []string{sampler().Title, "Dose (µM)", "Сигнал"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %q", want, text)
		}
	}
}

// darkness is the mean over a square of dots, from 0 to 1.
func darkness(picture image.Image, left, top, side int) (mean float64) {
	for i := range side * side {
		r, g, b, _ := picture.At(left+i%side, top+i/side).RGBA()
		mean += (1 - float64(r+g+b)/(3*0xffff)) / float64(side*side)
	}
	return mean
}

func TestPDFLooksLikePNG(t *testing.T) {
	size := Size{336, 480}
	rendered, err := png.Decode(bytes.NewReader(poppler(t, pdfOf(t, sampler(), size), "pdftoppm", "-png", "-r", "288", "-")))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := sampler().PNG(&file, size, 3); err != nil {
		t.Fatal(err)
	}
	drawn, err := png.Decode(&file)
	if err != nil || drawn.Bounds() != rendered.Bounds() {
		t.Fatal(err, rendered.Bounds())
	}
	const side = 24 // a text moves by up to a dot as it is rendered
	for top := 0; top < 3*size.Height; top += side {
		for left := 0; left < 3*size.Width; left += side {
			if a, b := darkness(drawn, left, top, side), darkness(rendered, left, top, side); math.Abs(a-b) > 0.07 {
				t.Errorf("at %d, %d, PNG has a darkness of %.2f, and PDF of %.2f", left, top, a, b)
			}
		}
	}
}
