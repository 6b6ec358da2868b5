package design

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const savedFormula = "log(y) ~ poly(x, 2) * g + spline(z, 3):h + fourier(x, 1, period=2 * pi)"

// throughJSON returns a layout's saved form as a file would give it back.
func throughJSON(t *testing.T, l *Layout) (saved Saved) {
	t.Helper()
	text, err := json.Marshal(l.Save())
	check(t, err)
	check(t, json.Unmarshal(text, &saved))
	return saved
}

func TestALoadedLayoutHasTheSameColumns(t *testing.T) {
	l, values := layoutOf(t, savedFormula)
	l.WeightExponent = -3
	saved := throughJSON(t, l)
	loaded, err := saved.Load()
	check(t, err)
	if !slices.Equal(loaded.Names(), l.Names()) || !reflect.DeepEqual(stableColumns(t, loaded, values), stableColumns(t, l, values)) {
		t.Error("the columns differ")
	}
	if loaded.TargetFrame() != l.TargetFrame() || loaded.WeightExponent != l.WeightExponent {
		t.Error("the scale of the response or of the weights differs")
	}
}

func TestADamagedLayoutIsRefused(t *testing.T) {
	l, _ := layoutOf(t, savedFormula)
	for part, damages := range map[string][]func(*Saved){
		"frames": {
			func(s *Saved) { s.Frames = s.Frames[1:] },
			func(s *Saved) { s.Frames[0].Of = "z" },
			func(s *Saved) { s.Frames[0].Exponent = MaxExponent + 1 },
			func(s *Saved) { s.WeightExponent = -MaxExponent - 1 },
		},
		"bases": {
			func(s *Saved) { s.Bases = nil },
			func(s *Saved) { s.Bases[0].Of = "z" },
			func(s *Saved) { s.Bases[1].State = nil },
		},
		"levels": {
			func(s *Saved) { s.Levels = s.Levels[1:] },
			func(s *Saved) { s.Levels[0].Of = "k" },
			func(s *Saved) { s.Levels[0].Levels = nil },
			func(s *Saved) { s.Levels[0].Levels = []string{"a", "a"} },
		},
	} {
		for i, damage := range damages {
			saved := throughJSON(t, l)
			damage(&saved)
			if _, err := saved.Load(); err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("damage %d to the %s: got %v", i, part, err)
			}
		}
	}
}
