package regress_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

const homes = `area,city,price
50,부산,205
80,부산,290
110,부산,385
60,서울,430
90,서울,525
120,서울,610
`

func fitHomes() *regress.Model {
	source := table.Reader("homes.csv", strings.NewReader(homes))
	m, err := regress.Fit(context.Background(), source, regress.Spec{Formula: "price ~ area + city"})
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func ExampleFitXY() {
	m, err := regress.FitXY([][]float64{{1}, {2}, {3}, {4}, {5}}, []float64{2, 4, 5, 4, 5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Coefficients())
	// Output: [2.2 0.6]
}

func ExampleFit() {
	source := table.Reader("homes.csv", strings.NewReader(homes))
	m, err := regress.Fit(context.Background(), source, regress.Spec{Formula: "price ~ area + city"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m)
	// Output:
	// price ~ area + city
	// Least squares on 6 rows
	//
	//   price = 53.3333 + 3·area + 198.333·city[서울]
	//
	// Term         Estimate  Std. error      t        p  95% low  95% high
	// (Intercept)   53.3333     4.843    11.01   0.0016   37.92     68.75
	// area           3          0.05556  54.00  <0.0001    2.823     3.177
	// city[서울]   198.333      2.778    71.40  <0.0001  189.5     207.2
	// Levels are measured from city[부산].
	//
	// R²           0.9997   adjusted 0.9995
	// RMSE         2.35702  on the training rows
	// Residual SD  3.33333  on 3 degrees of freedom
	// F            4977.2   on 2 and 3 degrees of freedom, p <0.0001
	// AIC          35.32    BIC 34.48
	// Prediction intervals are classic: too few rows to judge the spread.
}

func ExampleFit_file() {
	m, err := regress.Fit(context.Background(), table.File("cmd/regress/data/diabetes.csv"), regress.Spec{Formula: "target ~ bmi"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Summary().Equation())
	// Output: target = 152.133 + 949.435·bmi
}

func ExampleFit_columns() {
	source := table.Columns(
		table.Strings("colour", []string{"red", "red", "blue", "blue"}),
		table.Numbers("y", []float64{1, 3, 10, 12}),
	)
	m, err := regress.Fit(context.Background(), source, regress.Spec{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Summary().Equation())
	// Output: y = 11 - 9·colour[red]
}

func ExampleFit_structs() {
	type drop struct {
		Seconds float64 `regress:"t"`
		Metres  float64
	}
	drops := []drop{{1, 4.9}, {2, 19.6}, {3, 44.1}}
	m, err := regress.Fit(context.Background(), table.Structs(drops), regress.Spec{Formula: "Metres ~ 0 + t^2"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Summary().Equation())
	// Output: Metres = 4.9·t^2
}

func ExampleFit_matrix() {
	data := mat.NewDense(4, 3, []float64{0, 0, 0, 1, 0, 1, 0, 1, 10, 2, 3, 32})
	m, err := regress.Fit(context.Background(), table.Matrix(data, []string{"a", "b", "y"}), regress.Spec{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Summary().Equation())
	// Output: y = 1·a + 10·b
}

func ExampleFit_sql() {
	db, err := sql.Open("postgres", "dbname=homes") // with any driver that the program imports
	if err != nil {
		log.Fatal(err)
	}
	rows, err := db.Query("SELECT area, city, price FROM homes")
	if err != nil {
		log.Fatal(err)
	}
	defer rows.Close()
	fmt.Println(regress.Fit(context.Background(), table.SQL(rows), regress.Spec{Formula: "price ~ area + city"}))
}

func ExampleModel_Predict() {
	rows := table.Columns(table.Numbers("area", []float64{100}), table.Strings("city", []string{"서울"}))
	p, err := fitHomes().Predict(context.Background(), rows, regress.PredictOptions{Interval: regress.PredictionInterval})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f, from %.0f to %.0f\n", p.Values[0], p.Low[0], p.High[0])
	// Output: 552, from 539 to 564
}

func ExampleModel_PredictCSV() {
	m, err := regress.FitXY([][]float64{{1}, {2}, {3}}, []float64{10, 20, 30})
	if err != nil {
		log.Fatal(err)
	}
	rows := table.Reader("new.csv", strings.NewReader("id,x1\nA,1.5\nB,\n"))
	fmt.Println(m.PredictCSV(context.Background(), os.Stdout, rows, regress.PredictOptions{}))
	// Output:
	// id,x1,prediction
	// A,1.5,15
	// B,,
	// [made no prediction for 1 row with a missing value: 1 in "x1"] <nil>
}

func ExampleModel_Predictor() {
	predictor, err := fitHomes().Predictor("area", "city")
	if err != nil {
		log.Fatal(err)
	}
	price, err := predictor.Predict([]float64{100}, "부산")
	fmt.Printf("%.1f %v\n", price, err)
	// Output: 353.3 <nil>
}

func ExampleModel_IntervalPredictor() {
	m, err := regress.FitXY([][]float64{{1}, {2}, {3}, {4}, {5}}, []float64{2, 4, 5, 4, 5})
	if err != nil {
		log.Fatal(err)
	}
	p, err := m.IntervalPredictor(regress.PredictionInterval, 0.95)
	if err != nil {
		log.Fatal(err)
	}
	at, err := p.Predict([]float64{3})
	fmt.Printf("%.2f, from %.2f to %.2f %v\n", at.Value, at.Low, at.High, err)
	// Output: 4.00, from 0.88 to 7.12 <nil>
}

func ExampleRead() {
	var file bytes.Buffer
	if err := fitHomes().Write(&file); err != nil {
		log.Fatal(err)
	}
	m, err := regress.Read(&file)
	fmt.Println(m.Summary().Formula, err)
	// Output: price ~ area + city <nil>
}

func ExampleAccumulator() {
	online, err := regress.NewAccumulator("latency", "load")
	if err != nil {
		log.Fatal(err)
	}
	for load := range 1000 {
		if err := online.Add([]float64{float64(load)}, 20+0.5*float64(load)); err != nil {
			log.Fatal(err)
		}
	}
	m, err := online.Solve()
	fmt.Println(m.Summary().Equation(), err)
	// Output: latency = 20 + 0.5·load <nil>
}

func ExampleAccumulator_Forget() {
	online, err := regress.NewAccumulator("latency", "load")
	if err != nil {
		log.Fatal(err)
	}
	for _, slope := range []float64{0.5, 2} { // the relation changes half way
		for i := range 2000 {
			load := float64(i % 10)
			if err := errors.Join(online.Forget(0.99), online.Add([]float64{load}, 20+slope*load)); err != nil {
				log.Fatal(err)
			}
		}
	}
	m, err := online.Solve()
	fmt.Printf("%.3f %v\n", m.Coefficients(), err)
	// Output: [20.000 2.000] <nil>
}

func ExampleNewPlan() {
	ctx := context.Background()
	pieces := []table.Source{
		table.Columns(table.Numbers("x", []float64{1, 2, 3}), table.Numbers("y", []float64{2, 4, 5})),
		table.Columns(table.Numbers("x", []float64{4, 5}), table.Numbers("y", []float64{4, 5})),
	}
	plan, err := regress.NewPlan(ctx, pieces[0], regress.Spec{Formula: "y ~ x"})
	if err != nil {
		log.Fatal(err)
	}
	shards := make([]*regress.Shard, len(pieces))
	for i, piece := range pieces { // each could be on a machine of its own
		if shards[i], err = plan.Shard(ctx, piece, regress.ShardOptions{}); err != nil {
			log.Fatal(err)
		}
	}
	all, err := plan.Merge(shards...)
	if err != nil {
		log.Fatal(err)
	}
	m, err := all.Solve(ctx, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Summary().Equation())
	// Output: y = 2.2 + 0.6·x
}

func ExampleRegisterBasis() {
	err := regress.RegisterBasis("decay", regress.Basis{
		Learn: func(_ []float64, _ int, options map[string]float64) ([]float64, error) {
			return []float64{options["half"]}, nil
		},
		Eval: func(dst []float64, x float64, half []float64) { dst[0] = math.Exp2(-x / half[0]) },
	})
	if err != nil {
		log.Fatal(err)
	}
	source := table.Columns(table.Numbers("t", []float64{0, 2, 4, 6}), table.Numbers("y", []float64{9, 5, 3, 2}))
	m, err := regress.Fit(context.Background(), source, regress.Spec{Formula: "y ~ decay(t, half=2)"})
	fmt.Println(m.Coefficients(), err)
	// Output: [1 8] <nil>
}
