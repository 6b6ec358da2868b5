package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// field is a trial in six blocks, each with one plot for every fertiliser and watering.
// Nitrate helps little without water. Two plots are lost, as in most real trials.
func field(random *rand.Rand) []byte {
	const usual, blockSpread, noise = 5, 0.6, 0.3
	treatments := []struct {
		fertiliser, water string
		gain              float64
	}{
		{"none", "dry", 0}, {"compost", "dry", 0.7}, {"nitrate", "dry", 0.2},
		{"none", "watered", 0.8}, {"compost", "watered", 1.5}, {"nitrate", "watered", 2.4},
	}
	lost := map[string]bool{"B compost dry": true, "E nitrate watered": true}
	text := []byte("block,fertiliser,water,yield\n")
	for _, block := range []string{"A", "B", "C", "D", "E", "F"} {
		soil := blockSpread * random.NormFloat64()
		for _, t := range treatments {
			yield := usual + soil + t.gain + noise*random.NormFloat64()
			if !lost[block+" "+t.fertiliser+" "+t.water] {
				text = fmt.Appendf(text, "%s,%s,%s,%.2f\n", block, t.fertiliser, t.water, yield)
			}
		}
	}
	return text
}

// stores follows a chain for eight years. The larger stores mostly start a loyalty scheme in the
// fifth, which raises their sales. Each store's luck carries over from year to year.
func stores(count int, random *rand.Rand) []byte {
	const first, start, last = 2017, 2021, 2024
	const effect, sizeSpread, memory, noise = 0.08, 0.3, 0.6, 0.03
	economy := []float64{0, 0.03, 0.05, -0.06, 0.04, 0.09, 0.12, 0.14}
	text := []byte("store,year,pilot,scheme,sales\n")
	for store := range count {
		size := random.NormFloat64()
		pilot := indicator(size+0.5*random.NormFloat64() > 0)
		luck := noise * random.NormFloat64() / math.Sqrt(1-memory*memory)
		for year := first; year <= last; year++ {
			scheme := pilot * indicator(year >= start)
			luck = memory*luck + noise*random.NormFloat64()
			sales := 900 * math.Exp(sizeSpread*size+economy[year-first]+effect*float64(scheme)+luck)
			text = fmt.Appendf(text, "s%02d,%d,%d,%d,%.0f\n", store+1, year, pilot, scheme, sales)
		}
	}
	return text
}

// customers leave less often with each month that they have stayed, and on a yearly plan, and more often with each complaint.
func customers(count int, random *rand.Rand) []byte {
	const intercept, perMonth, perComplaint, yearlyPlan = 0.2, -0.04, 0.7, -1.2
	text := []byte("months,plan,complaints,left\n")
	for range count {
		months := 1 + random.IntN(60)
		complaints := int(random.ExpFloat64())
		logOdds := intercept + perMonth*float64(months) + perComplaint*float64(complaints)
		plan := "monthly"
		if random.Float64() < 0.4 {
			plan = "yearly"
			logOdds += yearlyPlan
		}
		left := "no"
		if random.Float64() < 1/(1+math.Exp(-logOdds)) {
			left = "yes"
		}
		text = fmt.Appendf(text, "%d,%s,%d,%s\n", months, plan, complaints, left)
	}
	return text
}

// plate has three wells for each dose of two inhibitors, whose curves differ only in the dose that halves the signal.
func plate(random *rand.Rand) []byte {
	const bottom, top, hill, noise = 5, 100, 1.2, 3
	compounds := []struct {
		name string
		half float64
	}{{"A", 120}, {"B", 30}}
	text := []byte("compound,dose,signal\n")
	for _, c := range compounds {
		for _, dose := range []float64{0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10000} {
			for range 3 {
				signal := bottom + (top-bottom)/(1+math.Pow(dose/c.half, hill)) + noise*random.NormFloat64()
				text = fmt.Appendf(text, "%s,%g,%.1f\n", c.name, dose, signal)
			}
		}
	}
	return text
}

// requests are an hour of a service's log, ten to the minute. A release at minute 30 makes each item cost more.
func requests(random *rand.Rand) []byte {
	const overhead, perQueued, noise = 20, 3, 4
	text := []byte("minute,items,queue,latency\n")
	for minute := range 60 {
		perItem := 0.5
		if minute >= 30 {
			perItem = 0.8
		}
		for range 10 {
			items := 1 + random.IntN(100)
			queue := random.IntN(10)
			latency := overhead + perItem*float64(items) + perQueued*float64(queue) + noise*random.NormFloat64()
			text = fmt.Appendf(text, "%d,%d,%d,%.1f\n", minute, items, queue, latency)
		}
	}
	return text
}

func indicator(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
