// The code of service.md, which quotes this file.
package guides_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"log"
	"os"
	"strconv"
	"sync/atomic"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

const requestLog = "../../cmd/regress/data/guides/requests.csv"

// estimator answers from the latest model, which may be replaced while it serves.
type estimator struct {
	current atomic.Pointer[regress.IntervalPredictor]
}

func (e *estimator) use(m *regress.Model) error {
	p, err := m.IntervalPredictor(regress.PredictionInterval, 0.95, "items", "queue")
	if err != nil {
		return err
	}
	e.current.Store(p)
	return nil
}

func (e *estimator) latency(items, queue float64) (regress.Prediction, error) {
	return e.current.Load().Predict([]float64{items, queue})
}

// window holds the sums of the last few minutes, and none of their rows.
type window struct {
	length  int
	minutes []*regress.Accumulator
}

func newSums() (*regress.Accumulator, error) {
	return regress.NewAccumulator("latency", "items", "queue")
}

// roll adds a finished minute, drops the oldest, and fits those that are left.
func (w *window) roll(minute *regress.Accumulator) (*regress.Model, error) {
	w.minutes = append(w.minutes, minute)
	if len(w.minutes) > w.length {
		w.minutes = w.minutes[1:]
	}
	all, err := newSums()
	if err != nil {
		return nil, err
	}
	for _, sums := range w.minutes {
		if err := all.Merge(sums); err != nil {
			return nil, err
		}
	}
	return all.Solve()
}

// A service predicts from a model that was fitted beforehand.
func Example_service() {
	source := table.File(requestLog).With(table.Options{Where: "minute < 30"})
	m, err := regress.Fit(context.Background(), source, regress.Spec{Formula: "latency ~ items + queue"})
	check(err)

	var e estimator
	check(e.use(m))
	p, err := e.latency(80, 2)
	check(err)
	fmt.Printf("%.1f ms, from %.1f to %.1f\n", p.Value, p.Low, p.High)
	// Output: 66.0 ms, from 58.3 to 73.6
}

// A service fits the last ten minutes again at the end of each.
func Example_rollingWindow() {
	var e estimator
	recent := window{length: 10}
	for minute, requests := range readMinutes() {
		sums, err := newSums()
		check(err)
		for _, r := range requests {
			check(sums.Add([]float64{r.items, r.queue}, r.latency))
		}
		m, err := recent.roll(sums)
		check(err)
		check(e.use(m))

		if minute == 29 || minute == 34 || minute == 39 {
			p, err := e.latency(80, 2)
			check(err)
			fmt.Printf("minute %d: %.2f ms an item; %.1f ms, from %.1f to %.1f\n", minute, m.Coefficients()[1], p.Value, p.Low, p.High)
		}
	}
	// Output:
	// minute 29: 0.50 ms an item; 65.7 ms, from 57.7 to 73.6
	// minute 34: 0.60 ms an item; 75.8 ms, from 56.7 to 95.0
	// minute 39: 0.79 ms an item; 89.8 ms, from 82.3 to 97.3
}

type request struct{ items, queue, latency float64 }

// readMinutes stands in for live traffic, with the log's requests by minute.
func readMinutes() [][]request {
	file, err := os.Open(requestLog)
	check(err)
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	check(err)

	number := func(cell string) float64 {
		v, err := strconv.ParseFloat(cell, 64)
		check(err)
		return v
	}
	minutes := make([][]request, 60)
	for _, cells := range records[1:] {
		minute := int(number(cells[0]))
		minutes[minute] = append(minutes[minute], request{number(cells[1]), number(cells[2]), number(cells[3])})
	}
	return minutes
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
