package choose

import (
	"strings"
	"testing"

	"github.com/regress/regress/summary"
)

func TestWhatIsSaidOfTheLearningCurveIsTrueOfIt(t *testing.T) {
	for _, c := range []struct {
		halfTrain, halfCV, train, cv float64
		helps                        bool
		says                         string
	}{
		{1, 1.01, 1, 1.005, false, "flat"},
		{0.9, 1.3, 0.95, 1.1, true, "still falling"},
		{1.2, 1.2, 1, 1.01, true, "still falling"},
		{0.97, 1.05, 1, 1.01, false, "come down"},
		{1, 1.3, 1, 1.4, true, "above the training error"},
		{1, 1, 1, 1.1, false, "stopped falling"},
	} {
		curve := []summary.LearningPoint{{Rows: 50, TrainRMSE: c.halfTrain, CVRMSE: c.halfCV}, {Rows: 100, TrainRMSE: c.train, CVRMSE: c.cv}}
		if helps, text := outlook(curve); helps != c.helps || !strings.Contains(text, c.says) {
			t.Errorf("%+v: %s", c, text)
		}
	}
}
