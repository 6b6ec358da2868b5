// Gen writes the simulated tables into the folder that it is given.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// marker is the true response: a dose drives the marker up from its resting
// level, and feedback brings it back in a damped swing.
func marker(hours float64) float64 {
	const resting, swing, decay, period = 5, 6, 6, 11
	return resting + swing*math.Exp(-hours/decay)*math.Sin(2*math.Pi*hours/period)
}

// simulate measures the marker, with noise, at times that stray from an even schedule by up to so many hours.
func simulate(rows int, stray float64, random *rand.Rand) []byte {
	const first, last, noise = 0.5, 12, 0.3
	text := []byte("hours,marker\n")
	for r := range rows {
		hours := first + (last-first)*float64(r)/float64(rows-1)
		if r > 0 && r < rows-1 {
			hours += stray * (2*random.Float64() - 1)
		}
		hours = math.Round(100*hours) / 100
		text = fmt.Appendf(text, "%g,%.2f\n", hours, marker(hours)+noise*random.NormFloat64())
	}
	return text
}

// trial gives each patient a dose, and the log of the odds of relief rises in step with it.
func trial(patients int, random *rand.Rand) []byte {
	const highest, halfway, steepness = 100, 45, 0.11
	text := []byte("dose,relief\n")
	for range patients {
		dose := random.IntN(highest + 1)
		relief := 0
		if random.Float64() < 1/(1+math.Exp(-steepness*float64(dose-halfway))) {
			relief = 1
		}
		text = fmt.Appendf(text, "%d,%d\n", dose, relief)
	}
	return text
}

// sales are by month. They grow by a share that wanders, and peak in summer and in December.
func sales(months int, random *rand.Rand) []byte {
	const growth, wander, noise = 0.008, 0.012, 0.025
	season := [12]float64{-0.2, -0.22, -0.08, -0.02, 0.06, 0.16, 0.22, 0.15, -0.01, -0.07, -0.09, 0.1}
	text := []byte("month,sales\n")
	level := math.Log(400)
	for m := range months {
		level += growth + wander*random.NormFloat64()
		text = fmt.Appendf(text, "%d-%02d,%.0f\n", 2017+m/12, m%12+1, math.Exp(level+season[m%12]+noise*random.NormFloat64()))
	}
	return text
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func tables() map[string][]byte {
	random := seeded(1)
	training := simulate(10, 0.6, random)
	return map[string][]byte{
		"dose.csv": training, "dose-test.csv": simulate(100, 0, random), "relief.csv": trial(600, random), "sales.csv": sales(96, random),

		"guides/field.csv":     field(seeded(2)),
		"guides/stores.csv":    stores(40, seeded(3)),
		"guides/customers.csv": customers(800, seeded(4)),
		"guides/plate.csv":     plate(seeded(5)),
		"guides/requests.csv":  requests(seeded(6)),
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FOLDER")
	}
	for name, text := range tables() {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), text, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
