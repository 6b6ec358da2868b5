package acceptance

import (
	"encoding/json"
	"testing"

	"github.com/regress/regress"
)

// roundTrip sends a value through encoding/json, inside a struct that is not addressable.
func roundTrip[T any](t *testing.T, value T) T {
	t.Helper()
	type envelope struct{ Value T }
	var back envelope
	if err := json.Unmarshal(must(json.Marshal(envelope{value}))(t), &back); err != nil {
		t.Fatal(err)
	}
	return back.Value
}

func TestModelsPlansAndShardsSurviveJSON(t *testing.T) {
	m := fit(t, "y ~ `<x>`", "<x>"+base[1:])
	if saved(t, roundTrip(t, m)) != saved(t, m) || saved(t, new(roundTrip(t, *m))) != saved(t, m) {
		t.Error("the model came back changed")
	}
	if roundTrip[*regress.Model](t, nil) != nil {
		t.Error("nil came back as a model")
	}

	plan := roundTrip(t, must(regress.NewPlan(t.Context(), text(base), regress.Spec{}))(t))
	shard := roundTrip(t, must(plan.Shard(t.Context(), text(base), regress.ShardOptions{}))(t))
	near(t, "coefficients", 1e-15, must(shard.Solve(t.Context(), 0))(t).Coefficients(), 2.2, 0.6)

	fails(t, json.Unmarshal([]byte("{}"), new(regress.Model)), "not a regress model")
	_, err := json.Marshal(regress.Model{})
	fails(t, err, "zero value")
}

func TestAnAccumulatorGoesOnAfterJSON(t *testing.T) {
	sums := *must(regress.NewAccumulator("y", "x"))(t)
	for i, y := range values(2, 4, 5, 4, 5) {
		sums = roundTrip(t, sums)
		if err := sums.Add(values(float64(i+1)), y); err != nil {
			t.Fatal(err)
		}
	}
	m := must(roundTrip(t, &sums).Solve())(t)
	near(t, "coefficients", 1e-15, m.Coefficients(), 2.2, 0.6)
	near(t, "the range", 0, values(m.Inputs()[0].Low, m.Inputs()[0].High), 1, 5)
}
