package table_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

var leapDay = time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)

func TestMemorySources(t *testing.T) {
	type Inner struct{ N uint8 }
	type record struct {
		*Inner
		X      float32 `regress:"x"`
		On     bool
		Name   *string
		When   time.Time
		Hidden int `regress:"-"`
		List   []int
	}
	type nullable struct {
		X sql.NullFloat64
		G sql.NullString
		T *sql.NullTime
		N sql.Null[int]
	}
	valid := nullable{
		X: sql.NullFloat64{Float64: 1.5, Valid: true},
		G: sql.NullString{String: "a", Valid: true},
		T: &sql.NullTime{Time: leapDay, Valid: true},
		N: sql.Null[int]{Valid: true},
	}
	dense := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	for want, source := range map[string]table.Source{
		"x,g,t | 1,NA,2024-02-29 | ·,·,·": table.Columns(
			table.Numbers("x", []float64{1, math.NaN()}), table.Strings("g", []string{" NA ", ""}), table.Times("t", []time.Time{leapDay, {}})),
		"x1,x2,y | 1,2,5 | 3,4,6": table.Rows([][]float64{{1, 2}, {3, 4}}, nil, table.Numbers("y", []float64{5, 6})),
		"a,b | 1,2 | 3,4":         table.Matrix(dense, []string{"a", "b"}),
		"x1,x2 | 1,3 | 2,4":       table.Matrix(dense.T(), nil),
		"x | · | 2":               table.Columns(table.Numbers("x", []float64{-1, 2})).With(table.Options{NA: []string{"-1"}}),
		"N,x,On,Name,When | 7,0.5,1,a,2024-02-29 | ·,0,0,·,· | ·,·,·,·,·": table.Structs(
			[]*record{{Inner: &Inner{7}, X: 0.5, On: true, Name: new("a"), When: leapDay}, {}, nil}),
		"!row 2!1 values": table.Rows([][]float64{{1, 2}, {3}}, nil),
		`!"y"!1 values`:   table.Columns(table.Numbers("x", []float64{1, 2}), table.Numbers("y", []float64{1})),
		"X,G,T,N | 1.5,a,2024-02-29,0 | ·,·,·,·": table.Structs([]nullable{valid, {X: sql.NullFloat64{Float64: 7}}}),
		"!table.Reader!nil":                      table.Reader("a", nil),
		"!table.SQL!nil":                         table.SQL(nil),
		"!table.Matrix!nil":                      table.Matrix(nil, nil),
		"!needs a matrix":                        table.Matrix((*mat.Dense)(nil), nil),
		"!slice of structs":                      table.Structs([]int{1}),
		"!the source is empty":                   {},
	} {
		tabletest.Expect(t, source, want)
	}
}

// fakeDatabase answers every query with its rows, and then its error.
type fakeDatabase struct {
	driver.Conn
	rows [][]driver.Value
	err  error
}

func (f *fakeDatabase) Connect(context.Context) (driver.Conn, error) { return f, nil }
func (f *fakeDatabase) Driver() driver.Driver                        { return nil }
func (f *fakeDatabase) Close() error                                 { return nil }
func (f *fakeDatabase) Columns() []string                            { return []string{"x", "zip", "t", "on"} }

func (f *fakeDatabase) ColumnTypeDatabaseTypeName(i int) string {
	return []string{"REAL", "VARCHAR", "DATE", "BOOL"}[i]
}

func (f *fakeDatabase) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return f, nil
}

func (f *fakeDatabase) Next(row []driver.Value) error {
	if len(f.rows) == 0 {
		return f.err
	}
	copy(row, f.rows[0])
	f.rows = f.rows[1:]
	return nil
}

func TestSQL(t *testing.T) {
	query := func(end error, rows ...[]driver.Value) table.Source {
		db := sql.OpenDB(&fakeDatabase{rows: rows, err: end})
		t.Cleanup(func() { db.Close() })
		return table.SQL(tabletest.Must(db.QueryContext(t.Context(), "")))
	}
	first, null := []driver.Value{1.125, "007", leapDay, true}, make([]driver.Value, 4)
	last := []driver.Value{[]byte("2"), "a\n\"b", nil, false}
	tabletest.Expect(t, query(io.EOF, first, null, last), "x,zip,t,on | 1.125,007,2024-02-29,1 | ·,·,·,· | 2,a\n\"b,·,0")
	tabletest.Expect(t, query(io.EOF, []driver.Value{1, "a\nb", nil, nil}, []driver.Value{"oops", "", nil, nil}), "!query: row 2!oops")
	tabletest.Expect(t, query(io.EOF), "x,zip,t,on")
	tabletest.Expect(t, query(errors.New("the line went dead"), first), "!the line went dead")
}

type size uint8

func (s size) String() string { return []string{"", "small", "large"}[s] }

type grade int

func (g *grade) String() string { return string(rune('A' + *g)) }

type celsius float64

func (celsius) String() string { return "warm" }

func TestAnEnumIsACategory(t *testing.T) {
	type inner struct{ Grade grade }
	type record struct {
		inner
		Size size
		Day  *time.Weekday
		Null sql.Null[size]
		Wait time.Duration
		Heat celsius
	}
	rows := []record{{inner{1}, 2, new(time.Friday), sql.Null[size]{V: 1, Valid: true}, 36 * time.Hour, 21.5}, {}}
	got := tabletest.Expect(t, table.Structs(rows), "Grade,Size,Day,Null,Wait,Heat | B,large,Friday,small,1.5,21.5 | A,·,·,·,0,0")
	want := []table.Kind{table.Text, table.Text, table.Text, table.Text, table.Number, table.Number}
	if !slices.Equal(got.Kinds, want) {
		t.Errorf("the kinds are %v, want %v", got.Kinds, want)
	}
}

func TestZeroValues(t *testing.T) {
	x := table.Numbers("x", []float64{1})
	tabletest.Expect(t, table.Source{}.Named("a").With(table.Options{}), "!the source is empty")
	tabletest.Expect(t, table.Columns(table.Series{}), "!series 1 is the zero Series")
	tabletest.Expect(t, table.Rows([][]float64{{1}}, nil, x, table.Series{}), "!series 2 is the zero Series")
	tabletest.Expect(t, table.Columns(x).With(table.Options{}), "x | 1")
	tabletest.Expect(t, table.Columns(), "")
	tabletest.Expect(t, table.Rows(nil, nil), "")
	tabletest.Expect(t, table.Structs[struct{ X int }](nil), "X")
}
