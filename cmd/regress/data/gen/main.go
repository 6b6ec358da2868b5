// Gen writes the simulated drug-response tables into the folder that it is given.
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

func tables() map[string][]byte {
	random := rand.New(rand.NewPCG(1, 0))
	training := simulate(10, 0.6, random)
	return map[string][]byte{"dose.csv": training, "dose-test.csv": simulate(100, 0, random), "relief.csv": trial(600, random)}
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
