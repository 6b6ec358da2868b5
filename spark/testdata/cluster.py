"""Compares a two-executor cluster with one machine. Run it as: cluster.py BINARY FOLDER [TEST...]"""

import csv
import io
import json
import os
import random
import subprocess
import sys
import unittest
from datetime import date, timedelta
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

import local_cluster  # noqa: E402
from regress_spark import Cluster, RegressError, parse, read, slices  # noqa: E402

BINARY, FOLDER = sys.argv.pop(1), Path(sys.argv.pop(1))
ROWS, DATA, MODEL = 24_000, FOLDER / "rows.csv", FOLDER / "model.json"
FORMULA = "y ~ poly(year, 3) + `면적.m2` * city + day"
SLICE_MIB = 0.15


def write_rows(path, note=lambda row: "plain"):
    """The years are sorted. The baseline level occurs only in the last rows, and so in one partition."""
    rng = random.Random(1)
    with open(path, "w", newline="", encoding="utf-8") as file:
        out = csv.writer(file, lineterminator="\n")
        out.writerow(["year", "면적.m2", "city", "day", "part", "note", "y"])
        for row in range(ROWS):
            year, area, city = 1990 + row // 700, rng.uniform(30, 200), 0 if row >= ROWS - 40 else rng.randint(1, 3)
            y = ((year - 2000) / 10) ** 3 + area * (1 + city) / 50 + rng.gauss(0, 1)
            day = date(2020, 1, 1) + timedelta(rng.randrange(1000))
            out.writerow([year, "" if row % 1000 == 7 else area, ["Andong", "서울", 'the "big", one', "Busan"][city], day, row % 4, note(row), y])


NAMES = ["t", "T", "flag", "rate", "day", "kind", "y"]


def awkward_rows(seed=0):
    """Has names that differ in case, truths, percents, months, and several words for a missing value."""
    rng = random.Random(seed)
    return [
        {
            "t": rng.choice([rng.random()] * 9 + ["NA", "?"]),
            "T": rng.gauss(5, 1),
            "flag": rng.choice(["true", "FALSE"]),
            "rate": f"{rng.randint(1, 99)}%",
            "day": f"2020-{rng.randint(1, 12):02}",
            "kind": rng.choice(["a", 'b, "c"', "d"] * 3 + ["N/A", "null", ""]),
            "y": rng.gauss(0, 1),
        }
        for _ in range(300)
    ]


def write_table(path, rows, names, separator=",", encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", newline="", encoding=encoding) as file:
        out = csv.DictWriter(file, names, extrasaction="ignore", delimiter=separator, lineterminator="\n")
        out.writeheader()
        out.writerows(rows)
    return path


def alone(*args):
    return subprocess.run([BINARY, *map(str, args)], capture_output=True, check=True, encoding="utf-8").stdout


def predictions(text):
    return [float(row["prediction"]) if row["prediction"] else None for row in csv.DictReader(io.StringIO(text))]


class Comparing(unittest.TestCase):
    def assert_same_fit(self, summary, *args, tolerance=1e-10):
        got, want = json.loads(summary), json.loads(alone("fit", *args, "--json"))
        self.assertEqual([got["rows"], got["rows_dropped"]], [want["rows"], want["rows_dropped"]])
        self.assertEqual([c["term"] for c in got["coefficients"]], [c["term"] for c in want["coefficients"]])
        pairs = [(a[key], b[key]) for a, b in zip(got["coefficients"], want["coefficients"]) for key in ("estimate", "std_error") if b[key]]
        worst = max(abs(a / b - 1) for a, b in pairs + ([(got["cv"]["rmse"], want["cv"]["rmse"])] if want["cv"] else []))
        print(f"{self._testMethodName}: worst relative difference {worst:.1e}")
        self.assertLess(worst, tolerance)


class Session(Comparing):
    @classmethod
    def setUpClass(cls):
        cls.spark = local_cluster.start(FOLDER)
        cls.addClassCleanup(cls.spark.stop)
        cls.cluster = Cluster(cls.spark, BINARY, SLICE_MIB)
        schema = "year int, `면적.m2` double, city string, day date, part int, note string, y double"
        cls.frame = cls.spark.read.csv(str(DATA), schema, header=True, escape='"')

    def test_files(self):
        pieces = slices(DATA, self.cluster.slice_bytes)
        self.assertGreater(len(pieces), 8)
        self.assertEqual(sum(b"Andong" in b"".join(piece.lines()) for piece in pieces), 1)
        self.assert_same_fit(self.cluster.fit([DATA], FORMULA, MODEL, as_json=True), FORMULA, DATA)

    def test_frame_with_knots_a_penalty_and_folds(self):
        args = "y ~ spline(year, 4) + city + day", "--ridge", "auto", "--fold-column", "part"
        frame = self.frame.repartition(3, "city").selectExpr("*", "array(y) AS nested")
        self.assert_same_fit(self.cluster.fit(frame, args[0], None, *args[1:], as_json=True), *args, DATA)

    def test_a_condition_on_a_column_that_the_model_lacks(self):
        args = "y ~ year + C(city, ref='Busan')", "--where", "PART != 2 & year > 2005"
        self.assert_same_fit(self.cluster.fit(self.frame, args[0], None, *args[1:], as_json=True), *args, DATA)

    def test_a_family_takes_a_round_for_each_iteration(self):
        args = "I(day > '2021-06-01') ~ y + city", "--family", "binomial"
        self.assert_same_fit(self.cluster.fit([DATA], args[0], MODEL, *args[1:], as_json=True), *args, DATA, tolerance=1e-8)
        args = "part ~ y + city", "--trials", "year", "--ridge", "2"
        self.assert_same_fit(self.cluster.fit(self.frame, args[0], None, *args[1:], as_json=True), *args, DATA, tolerance=1e-8)

    def test_a_frame_that_is_sorted_by_its_two_outcomes(self):
        frame = self.frame.selectExpr("if(year < 2010, 'early', 'late') AS era", "`면적.m2` AS area")
        self.assertEqual(json.loads(self.cluster._plan(frame, ["era ~ area"], []))["design"]["outcomes"], ["early", "late"])

    def test_groups(self):
        args = "y ~ year + day", "--by", "city,part"
        want = json.loads(alone("fit", *args, DATA, "--json"))["groups"]
        for data in self.frame, [DATA]:
            got = json.loads(self.cluster.fit(data, args[0], MODEL, *args[1:], as_json=True))["groups"]
            self.assertEqual([[g["group"], g["rows"]] for g in got], [[g["group"], g["rows"]] for g in want])
            pairs = [(a["estimate"], b["estimate"]) for g, w in zip(got, want) for a, b in zip(g["coefficients"], w["coefficients"])]
            self.assertLess(max(abs(a / b - 1) for a, b in pairs if b), 1e-10)
        predicted = sorted(row.prediction for row in self.cluster.predict(self.frame, MODEL, "--only").collect())
        self.assertEqual(predicted, sorted(predictions(alone("predict", MODEL, DATA, "--only"))))

    def test_text_that_spark_reads(self):
        args, _ = parse(["fit", FORMULA, DATA.as_uri()])
        self.assert_same_fit(self.cluster.fit(read(self.spark, args), FORMULA, None, as_json=True), FORMULA, DATA)

    def fit_by_call(self, formula, path, *flags):
        args, flags = parse(["fit", formula, str(path), *flags])
        return self.cluster.fit(read(self.spark, args, flags), formula, None, *flags, as_json=True)

    def test_files_whose_columns_are_in_other_orders(self):
        folder = FOLDER / "orders"
        rows = awkward_rows()
        paths = [write_table(folder / f"{i} [x].csv", rows[i::3], names) for i, names in enumerate([NAMES, NAMES[::-1], sorted(NAMES)])]
        for path in folder, folder.as_uri():
            self.assert_same_fit(self.fit_by_call("y ~ .", path), "y ~ .", *paths)
        write_table(folder / "3.csv", rows, NAMES[1:])
        with self.assertRaisesRegex(RegressError, r'3.csv: there is no column "t"'):
            self.fit_by_call("y ~ .", folder.as_uri())

    def test_partition_folders(self):
        folder, rows = FOLDER / "partitions", []
        for i, (year, shop) in enumerate([("2022", "007"), ("2023", "007"), ("2025", "012")]):
            own = awkward_rows(seed=i)
            write_table(folder / f"year={year}" / f"shop={shop}" / "part.csv", own, NAMES if i else NAMES[::-1])
            rows += [row | {"year": year, "shop": shop} for row in own]
        whole = write_table(FOLDER / "partitions.csv", rows, [*NAMES, "year", "shop"])
        formula = "y ~ t + T + flag + rate + day + kind + year + C(shop)"
        self.assert_same_fit(self.fit_by_call(formula, folder), formula, whole)

        alone("fit", formula, whole, "-o", MODEL)
        got = self.cluster.predict(read(self.spark, parse(["predict", str(MODEL), str(folder), "-o", "out"])[0]), MODEL).collect()
        self.assertCountEqual([row.prediction for row in got], predictions(alone("predict", MODEL, whole)))

    def test_local_spellings_in_text_that_spark_reads(self):
        rng = random.Random(2)
        rows = [
            {"x": f"{rng.randint(1, 9)},{rng.randint(100, 999)}", "day": f"0{rng.randint(1, 9)}/0{rng.randint(1, 9)}/2024"}
            | {"y": rng.randint(1, 99), "kind": rng.choice(["NA", "É", "none", "two\nlines"])}
            for _ in range(200)
        ]
        rows = [row | {"": index} for index, row in enumerate(rows)]
        path = write_table(FOLDER / "local" / "rows.csv", rows, ["", "x", "day", "kind", "y"], ";", "iso-8859-1")
        flags = "--encoding", "iso-8859-1", "--na", "none", "--date-format", "dmy"
        self.assert_same_fit(self.fit_by_call("y ~ .", path.as_uri(), *flags), "y ~ .", path, *flags)
        with self.assertRaisesRegex(RegressError, "nothing like --skip 2"):
            self.fit_by_call("y ~ .", path.as_uri(), "--skip", "2")

    def test_typed_columns(self):
        frame = self.frame.limit(2000).selectExpr(
            "y", "CAST(`면적.m2` AS decimal(9, 3)) AS area", "part = 1 AS flag", "CAST(year AS string) AS code", "city",
            "CAST(day AS timestamp) + make_dt_interval(0, part) AS time",
        )
        frame.coalesce(1).write.parquet(str(FOLDER / "typed"))
        self.assert_same_fit(self.fit_by_call("y ~ .", FOLDER / "typed"), "y ~ .", *(FOLDER / "typed").glob("*.parquet"))

    def test_a_row_of_empty_cells_keeps_its_place(self):
        alone("fit", "y ~ year", DATA, "-o", MODEL)
        for names in ["year"], ["year", "note"]:
            rows = [[year] * len(names) for year in (None, "2000", None, None)]
            frame = self.spark.createDataFrame(rows, ", ".join(f"{name} string" for name in names)).coalesce(1)
            self.assertEqual([row.prediction is None for row in self.cluster.predict(frame, MODEL).collect()], [True, False, True, True])

    def test_folds_do_not_depend_on_the_order_within_a_partition(self):
        frame = self.frame.repartition(2, "part")
        plan = FOLDER / "plan.json"
        alone("plan", FORMULA, DATA, "--cv", "5", "-o", plan)
        errors = [json.loads(self.cluster.fit(frame.sortWithinPartitions(by), None, None, plan=plan, as_json=True))["cv"] for by in ("y", "day")]
        self.assertEqual(errors[0], errors[1])

    def test_predictions(self):
        alone("fit", FORMULA, DATA, "-o", MODEL)
        want = predictions(alone("predict", MODEL, DATA))
        self.assertEqual([row.prediction for row in self.cluster.predict(self.frame, MODEL).collect()], want)
        bounded = self.cluster.predict(self.frame.limit(5), MODEL, "--interval", "prediction", "--only")
        self.assertEqual([row.low < row.prediction < row.high for row in bounded.collect()], [True] * 5)
        self.cluster.predict_files([DATA], MODEL, FOLDER / "predictions")
        parts = sorted((FOLDER / "predictions").glob("part-*"))
        self.assertEqual([y for part in parts for y in predictions(part.read_text(encoding="utf-8"))], want)

    def test_bad_input_is_one_line(self):
        bad = FOLDER / "bad.csv"
        lines = DATA.read_text(encoding="utf-8").splitlines()
        lines[20_000] += "o"
        bad.write_text("\n".join(lines), encoding="utf-8")
        with self.assertRaisesRegex(RegressError, r'\Aregress: \S*bad.csv: line 20001, column "y": .* is not a number.*\Z'):
            self.cluster.fit([bad], FORMULA, None)
        with self.assertRaisesRegex(RegressError, "the same piece was given twice"):
            Cluster(self.spark, BINARY).fit([DATA, DATA], FORMULA, None)
        with self.assertRaisesRegex(RegressError, "nets train on one machine"):
            self.cluster.fit([DATA], FORMULA, None, "--hidden", "3")

    def test_line_breaks_in_cells_are_never_cut(self):
        early, late = FOLDER / "early.csv", FOLDER / "late.csv"
        write_rows(early, lambda row: "two\nlines")
        self.assertEqual(len(slices(early, self.cluster.slice_bytes)), 1)
        write_rows(late, lambda row: "line\n" * 100_000 if row == ROWS - 100 else "plain")
        self.assert_same_fit(self.cluster.fit([late], FORMULA, None, as_json=True), FORMULA, late)


@unittest.skipUnless(sys.platform == "linux", "it finds its executor in /proc")
class Submit(Comparing):
    def test_an_executor_is_killed_midway(self):
        killer = FOLDER / "killer"
        script = (HERE / "killer.py").read_text().replace("@FOLDER@", str(FOLDER)).replace("@BINARY@", BINARY)
        killer.write_text(f"#!{sys.executable}\n{script}")
        killer.chmod(0o755)
        settings = [f"--conf={key}={value}" for key, value in local_cluster.SETTINGS.items()]
        submit = [local_cluster.prepare(FOLDER) / "bin/spark-submit", "--master", local_cluster.MASTER, *settings, HERE.parent / "regress_spark.py"]
        job = ["fit", FORMULA, DATA, "-o", FOLDER / "survivor.json", "--regress", killer, "--slice-mib", str(SLICE_MIB), "--level", "0.9"]
        done = subprocess.run(submit + job, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("90% low", done.stdout)
        self.assertIn("Lost executor", done.stderr)
        self.assertGreater(len(list(FOLDER.glob("call-*"))), len(slices(DATA, int(SLICE_MIB * 2**20))))
        self.assert_same_fit(alone("show", FOLDER / "survivor.json", "--json"), FORMULA, DATA)


os.chdir(FOLDER)
write_rows(DATA)
unittest.main(warnings="ignore")
