package summary

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
)

var nan = math.NaN()

// line is the fit of y = 2, 4, 5, 4, 5 on x = 1 to 5, rounded.
func line() Fit {
	return Fit{
		Formula: "y ~ x", Response: "y", Title: "Least squares", Rows: 5, Rank: 2, Parameters: 2, Intercept: true, Level: 0.95,
		RSquared: 0.6, AdjRSquared: 0.4667, RMSE: 0.69282, ResidualSD: 0.894427, F: 4.5, FP: 0.124, AIC: 16.52, BIC: 15.35,
		Coefficients: []Coefficient{{Term: "(Intercept)", Estimate: 2.2}, {Term: "x", Estimate: 0.6}},
	}
}

func TestEquation(t *testing.T) {
	for want, estimates := range map[string][2]float64{
		"y = 2.2 + 0.6·x": {2.2, 0.6}, "y = -1 - 3·x": {-1, -3}, "y = -3·x": {0, -3}, "y = 4": {4, nan}, "y = 0": {0, 0},
	} {
		s := line()
		s.Coefficients[0].Estimate, s.Coefficients[1].Estimate = estimates[0], estimates[1]
		if got := s.Equation(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestStatisticsFollowTheData(t *testing.T) {
	for want, change := range map[string]func(*Fit){
		"R², RMSE, Residual SD, F, AIC":             func(*Fit) {},
		"R² (uncentred), RMSE, Residual SD, F, AIC": func(s *Fit) { s.Intercept = false },
		"R², RMSE, Residual SD, Wald F, AIC":        func(s *Fit) { s.WaldDF = []int64{1, 2} },
		"R², RMSE, Parameters, F, AIC, CV RMSE":     func(s *Fit) { s.Lasso, s.CV = 1, &Score{} },
		"R², RMSE, Held-out RMSE": func(s *Fit) {
			*s = Fit{Intercept: true, Ridge: 1, F: nan, AIC: nan, Net: &Net{HeldOutRMSE: 1}}
		},
	} {
		s := line()
		change(&s)
		var names []string
		for _, row := range s.StatisticsTable().Rows {
			names = append(names, row[0])
		}
		if got := strings.Join(names, ", "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTextHasTheSectionsThatArePresent(t *testing.T) {
	s := line()
	s.Ridge, s.Chosen = 2, []string{"ridge"}
	for _, part := range []string{"on 5 rows, ridge 2 (chosen by cross-validation)", "y = 2.2 + 0.6·x", "Estimate", "on 1 and 3 degrees"} {
		if !strings.Contains(s.String(), part) {
			t.Errorf("%q is not in\n%s", part, s)
		}
	}
	s.Coefficients = nil
	s.Net = &Net{Importance: []Importance{{"a", 2}, {"b", 1}}}
	if text := s.String(); strings.Contains(text, "Estimate") || strings.Count(text, "█") != 24+12 {
		t.Errorf("want bars of 24 and 12, and no coefficients:\n%s", text)
	}
}

func TestCoefficientTableHasOnlyTheColumnsInUse(t *testing.T) {
	for want, c := range map[int]Coefficient{2: {}, 7: {StdError: 1}, 9: {StdError: 1, Robust: &Uncertainty{}}} {
		if rows := (Fit{Coefficients: []Coefficient{c}}).CoefficientTable().Rows; len(rows[0]) != want || len(rows[1]) != want {
			t.Errorf("got %q, want %d columns", rows, want)
		}
	}
}

func TestUntestedCandidatesHaveNoTestColumn(t *testing.T) {
	s := Selection{Candidates: []Candidate{{Name: "a", TestRMSE: nan, Best: true}}}
	rows := s.Table().Rows
	if want := []string{"Candidate", "Parameters", "Train RMSE", "CV RMSE", "± s.e.", ""}; !reflect.DeepEqual(rows[0], want) {
		t.Errorf("the titles are %q", rows[0])
	}
	if mark := rows[1][5]; mark != "←" {
		t.Errorf("the best is marked %q", mark)
	}
}

func TestUndefinedIsNullInJSON(t *testing.T) {
	s := line()
	s.F = nan
	text, err := json.Marshal(s)
	if err != nil || !strings.Contains(string(text), `"f":null`) {
		t.Fatalf("got %s, %v", text, err)
	}
	var back Fit
	if err := json.Unmarshal(text, &back); err != nil || !math.IsNaN(back.F) || back.RMSE != s.RMSE {
		t.Errorf("got %+v, %v", back, err)
	}
}
