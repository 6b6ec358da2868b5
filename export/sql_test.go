package export_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/runtimes"
	"github.com/regress/regress/table"
)

// queries returns a script that stores the rows, with the whole numbers as integers, and predicts them.
func queries(t *testing.T, timeType, show string) string {
	t.Helper()
	var script strings.Builder
	script.WriteString("CREATE TABLE t (r INTEGER")
	for i, name := range names {
		declared := map[table.Kind]string{table.Number: "DOUBLE PRECISION", table.Text: "TEXT", table.Time: timeType}[kinds[i]]
		if name == "year" || name == "double" {
			declared = "INTEGER"
		}
		fmt.Fprintf(&script, `, "%s" %s`, strings.ReplaceAll(name, `"`, `""`), declared)
	}
	script.WriteString(");\n")
	for r, row := range rows {
		fmt.Fprintf(&script, "INSERT INTO t VALUES (%d, %s);\n", r, strings.Join(each(row, func(cell string) string {
			if cell == "" {
				return "NULL"
			}
			return "'" + strings.ReplaceAll(cell, "'", "''") + "'"
		}), ", "))
	}
	for _, s := range expressible(t) {
		fmt.Fprintf(&script, "SELECT %s FROM (SELECT r, %s AS y FROM t) AS p ORDER BY r;\n", show, s.export(t, export.SQL, export.Options{}))
	}
	return script.String()
}

func TestSQLite(t *testing.T) {
	sqlite, folder := runtimes.Find(t, "sqlite3"), t.TempDir()
	write(t, folder, "q.sql", queries(t, "TEXT", "IIF(y IS NULL, 'nan', PRINTF('%!.17g', y))"))
	agree(t, expressible(t), runtimes.Run(t, folder, sqlite, "-bail", ":memory:", ".read q.sql"), "nan")
}

func TestSQLiteTakesNoTextForZero(t *testing.T) {
	sqlite, folder := runtimes.Find(t, "sqlite3"), t.TempDir()
	// y = 1 + 2x + the days since the first
	m := subject{Model: fit(t, regress.Spec{}, "x,day,y\n1,2024-01-01,3\n2,2024-01-03,7\n3,2024-01-02,8\n")}
	write(t, folder, "t.csv", "x,day\n4,2024-01-11\n,2024-01-11\nNA,2024-01-11\n4,\n4,11/01/2024\n")
	query := "SELECT COALESCE(ROUND(" + m.export(t, export.SQL, export.Options{}) + "), 'none') FROM "
	got := runtimes.Run(t, folder, sqlite, "-bail", ":memory:", ".import --csv t.csv t", query+"t", query+"(SELECT '2024-01-11' AS day)")
	if want := "19.0 none none none none none"; strings.Join(strings.Fields(got), " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestSQLiteParsesTheDeepestNetThatIsExported(t *testing.T) {
	sqlite, folder := runtimes.Find(t, "sqlite3"), t.TempDir()
	const days = "x,day,y\n1,2024-01-01,3\n2,2024-01-03,7\n3,2024-01-02,8\n4,2024-01-09,6\n"
	write(t, folder, "t.csv", days)
	for _, formula := range []string{"y ~ x", "y ~ day", "log(y) ~ spline(x, 2)"} {
		for _, activation := range []string{"tanh", "sigmoid", "relu"} {
			var deepest string
			for hidden := []int{1}; ; hidden = append(hidden, 1) {
				var text strings.Builder
				if export.Write(&text, fit(t, quickNet(formula, activation, hidden...), days), export.SQL, export.Options{}) != nil {
					break
				}
				deepest = text.String()
			}
			write(t, folder, "q.sql", "SELECT COUNT("+deepest+") FROM t;")
			if got := runtimes.Run(t, folder, sqlite, "-bail", ":memory:", ".import --csv t.csv t", ".read q.sql"); got != "4\n" {
				t.Errorf("%s with %s: got %q predictions, want 4", formula, activation, got)
			}
		}
	}
}

func TestDuckDB(t *testing.T) {
	agree(t, expressible(t), script(t, runtimes.Python(t, "duckdb"), "predict.py", expressible(t), export.SQL, ".sql"), "nan")
}

func TestPostgreSQL(t *testing.T) {
	script := strings.Replace(queries(t, "TIMESTAMPTZ", "COALESCE(y, 'NaN')"), "\nSELECT", "\nSET TIME ZONE 'America/St_Johns';\nSELECT", 1)
	agree(t, expressible(t), postgres(t)("SET TIME ZONE 'UTC';\n"+script), "nan")
}

// postgres starts a server for one test, and returns what runs a script in it. It listens only on a socket in a private folder.
func postgres(t *testing.T) func(script string) string {
	initdb, err := filepath.EvalSymlinks(runtimes.Find(t, "initdb", "/usr/lib/postgresql/*/bin/initdb"))
	if err != nil {
		t.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "pg") //nolint:usetesting // another user must reach it, and a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	var as []string
	if os.Geteuid() == 0 { // the server refuses to run as root
		runtimes.Run(t, folder, runtimes.Find(t, "chown"), "nobody", folder)
		as = []string{runtimes.Find(t, "runuser", "/usr/sbin/runuser"), "-u", "nobody", "--"}
	}
	command := func(program string, args ...string) []string {
		return slices.Concat(as, []string{filepath.Join(filepath.Dir(initdb), program)}, args)
	}
	runtimes.Run(t, folder, command("initdb", "-D", "data", "-E", "UTF8", "--no-locale", "--no-sync", "-A", "trust")...)
	settings := "-c listen_addresses= -c jit=off -c fsync=off -k " + folder
	runtimes.Run(t, folder, command("pg_ctl", "-D", "data", "-l", "log", "-o", settings, "-w", "start")...)
	t.Cleanup(func() { // the test's context has ended by now
		stop := command("pg_ctl", "-D", filepath.Join(folder, "data"), "-m", "immediate", "-w", "stop")
		check(t, exec.Command(stop[0], stop[1:]...).Run())
	})
	return func(script string) string {
		write(t, folder, "q.sql", script)
		psql := command("psql", "-h", folder, "-d", "dbname=postgres client_encoding=UTF8", "-XqAt", "-v", "ON_ERROR_STOP=1", "-f", "q.sql")
		return runtimes.Run(t, folder, psql...)
	}
}

// A date is long to read, and a basis reads it many times.
func TestSQLiteTakesBasesOfADate(t *testing.T) {
	sqlite, folder := runtimes.Find(t, "sqlite3"), t.TempDir()
	var days []string
	for day := range 100 {
		days = append(days, table.FormatDays(float64(19000+7*day)))
	}
	write(t, folder, "t.csv", asFile(days))
	formulas := []string{"log(y) ~ spline(x, 16)", "log(y) ~ rbf(x, 20)", "sqrt(y) ~ spline(x, 6):r", "log(y) ~ x + fourier(x, 12)"}
	for _, formula := range formulas {
		m := subject{Model: fit(t, regress.Spec{Formula: formula}, asFile(days))}
		write(t, folder, "q.sql", "SELECT COUNT("+m.export(t, export.SQL, export.Options{})+") FROM t;")
		if got := runtimes.Run(t, folder, sqlite, "-bail", ":memory:", ".import --csv t.csv t", ".read q.sql"); got != "100\n" {
			t.Errorf("%s: got %q predictions, want 100", formula, got)
		}
	}
}
