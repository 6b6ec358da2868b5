package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// valueOf reads a label back.
func valueOf(t *testing.T, label string) float64 {
	t.Helper()
	if strings.HasPrefix(label, "10") && strings.ContainsAny(label, string(superscripts)) {
		label = "1×" + label
	}
	var plain strings.Builder
	for _, r := range runs(strings.Replace(label, "×10", "e", 1)) {
		plain.WriteString(strings.NewReplacer(",", "", "−", "-").Replace(r.text))
	}
	value, err := strconv.ParseFloat(plain.String(), 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestTicksAreTrueAndInOneNotation(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 4000 {
		s := span{Axis: Axis{Scale: Log}, low: 30*random.Float64() - 15}
		s.high = s.low + math.Pow(10, 3.5*random.Float64()-2)
		if trial%2 == 0 {
			size := math.Pow(10, s.low)
			s = span{low: size * random.NormFloat64()}
			s.high = s.low + size*math.Pow(10, 5*random.Float64()-4)
		}
		ticks := s.ticks(2 + random.IntN(9))
		if len(ticks) < 2 {
			t.Fatalf("%+v has the ticks %v", s, ticks)
		}
		var notations []string
		for _, tick := range ticks {
			if share := s.share(tick.value); share < -1e-9 || share > 1+1e-9 {
				t.Fatalf("%+v: %s is off the axis", s, tick.label)
			}
			if math.Abs(valueOf(t, tick.label)-tick.value) > 1e-12*math.Abs(tick.value) {
				t.Fatalf("%+v: %v is labelled %s", s, tick.value, tick.label)
			}
			_, power, scaled := strings.Cut(tick.label, "×")
			if s.Scale == Log { // whose powers differ
				power = strconv.FormatBool(strings.ContainsAny(tick.label, string(superscripts)))
			}
			if tick.value != 0 {
				notations = append(notations, strconv.FormatBool(scaled)+power)
			}
		}
		if len(slices.Compact(notations)) != 1 {
			t.Fatalf("%+v mixes notations: %v", s, ticks)
		}
	}
}

func TestPlusMinus(t *testing.T) {
	for _, c := range []struct {
		estimate, err float64
		want          string
	}{
		{4.51499, 0.46089, "4.51 ± 0.46"},
		{-0.0078972, 0.0171997, "−0.008 ± 0.017"},
		{-0.0001, 0.25, "0.00 ± 0.25"},
		{212.68, 0.0996, "212.68 ± 0.10"},
		{123456, 789, "123,460 ± 790"},
		{3.217e-8, 4.04e-9, "(3.22 ± 0.40)×10⁻⁸"},
		{6.02214e23, 1.2e19, "(6.02214 ± 0.00012)×10²³"},
		{2, 1e-16, "2"},
		{0.123456, math.NaN(), "0.1235"},
		{1.23456e-9, 0, "1.235×10⁻⁹"},
		{math.NaN(), math.NaN(), "–"},
	} {
		if got := PlusMinus(c.estimate, c.err); got != c.want {
			t.Errorf("%v and %v: got %s, want %s", c.estimate, c.err, got, c.want)
		}
	}
}
