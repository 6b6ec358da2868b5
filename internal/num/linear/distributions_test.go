package linear

import (
	"math"
	"testing"
)

// The values are R's qt and pf.
func TestDistributions(t *testing.T) {
	check := func(got, want float64) {
		t.Helper()
		if !(math.Abs(got-want) <= 2e-7*want) {
			t.Errorf("got %.15g, want %.15g", got, want)
		}
	}
	check(TCritical(0.95, 1), 12.7062047362)
	check(TCritical(0.95, 3), 3.18244630528)
	check(TCritical(0.5, 30), 0.682755693321)
	check(TCritical(0.999999, 200), 5.04828565985)
	check(TCritical(0.99, 10000), 2.57632104667)
	check(TCritical(0.99, 10001), 2.57632099749)
	check(TCritical(0.95, 2e+07), 1.95996410315)
	check(TTails(-3.18244630528, 3), 0.05)
	check(FTail(4.5, 1, 3), 0.124027062658)
	check(FTail(1e-06, 1, 2e+06), 0.999202115672)
	check(FTail(1.1, 1, 2e+07), 0.294266116979)
	check(FTail(3.5, 1, 2e+07), 0.0613688437303)
	check(FTail(400, 1, 2e+06), 5.61904818307e-89)
	check(FTail(1.02, 2000, 2e+06), 0.261581474408)
	check(FTail(0.9, 50, 10), 0.627322028033)
	check(FTail(1.5, 1, 1e+10), 0.220671361949)
	check(FTail(30, 1, 1e+10), 4.32046316143e-08)
	check(FTail(1.3, 20, 1e+09), 0.165811880052)
}
