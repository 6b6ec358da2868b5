package acceptance

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/regress/regress"
)

func TestFaultyModelFiles(t *testing.T) {
	good := saved(t, fit(t, "y ~ x", base))
	for _, c := range []struct {
		text string
		want error
	}{
		{"", regress.ErrNotModel},
		{base, regress.ErrNotModel},
		{`{"formula": "y ~ x"}`, regress.ErrNotModel},
		{good[:len(good)/2], regress.ErrDamaged},
		{good + "x", regress.ErrDamaged},
		{strings.Replace(good, "0.6", "0.7", 1), regress.ErrDamaged},
		{strings.Replace(good, `"ranges"`, `"rages"`, 1), regress.ErrDamaged},
		{strings.Replace(good, `"rank": 2`, `"rank": "two"`, 1), regress.ErrDamaged},
		{`{"format": "regress model", "version": 3, "summary": 7}`, regress.ErrTooNew},
	} {
		if _, err := regress.Read(strings.NewReader(c.text)); !errors.Is(err, c.want) {
			t.Errorf("%.40q: got %v, want %v", c.text, err, c.want)
		}
	}
}

func TestModelFileSurvivesReformatting(t *testing.T) {
	good := saved(t, fit(t, "y ~ x", base))
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(strings.Replace(good, "0.6", "6e-1", 1))); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{compact.String(), "\ufeff" + strings.ReplaceAll(good, "\n", "\r\n")} {
		if saved(t, must(regress.Read(strings.NewReader(text)))(t)) != good {
			t.Error("the model changed")
		}
	}
}
