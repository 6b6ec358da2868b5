"""Least squares, and its predictions."""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LinearRegression

import data
from harness import WORK, Contest, Result, command, estimates, in_process, library, process, row


def gram(x, y):
    """The fastest that numpy can do, and not safe: X'X and a solve, with no copy for the intercept."""
    sums = np.ones(len(x)) @ x
    left = np.block([[len(x), sums], [sums[:, None], x.T @ x]])
    return np.linalg.solve(left, np.r_[y.sum(), y @ x])


def frame_gram(frame):
    return gram(frame.drop("y").to_numpy(), frame["y"].to_numpy())


def from_csv(path):
    peer = in_process(lambda: frame_gram(pl.read_csv(path)))
    return Contest(command("fit", "y ~ .", path, "--json"), {"polars + Gram": peer}, floor=data.reading(path))


row("csv", "CSV, 2M × 21, 4 decimals")(lambda: from_csv(data.csv(2_000_000, 20)))
row("csv-digits", "CSV, 1M × 21, 17 digits")(lambda: from_csv(data.csv(1_000_000, 20, None)))
row("csv-wide", "CSV, 200k × 101")(lambda: from_csv(data.csv(200_000, 100)))


@row("csv-thread", "The first CSV, on two threads against one")
def csv_thread():
    path = data.csv(2_000_000, 20)
    return Contest(command("fit", path, "--json", "--threads", 2), {"regress on one thread": command("fit", path, "--json", "--threads", 1)})


@row("csv-long", "The first CSV ten times over, from a pipe")
def csv_long():
    script = '(cat "$1"; for i in 1 2 3 4 5 6 7 8 9; do tail -n +2 "$1"; done) | "$0" fit --json'
    return Contest(process("sh", "-c", script, WORK / "regress", data.csv(2_000_000, 20), answer=estimates), {})


@row("csv-mixed", "CSV, 2M rows: 8 numbers, 50 levels, unused quoted text")
def csv_mixed():
    path, numbers = data.mixed_csv(2_000_000), [f"x{j + 1}" for j in range(8)]

    def peer():
        frame = pl.read_csv(path, columns=[*numbers, "y", "city"], schema_overrides={"city": pl.Categorical})
        dummies = frame["city"].to_dummies()
        return frame_gram(frame.drop("city").hstack(dummies.select(sorted(dummies.columns)[1:])))

    return Contest(command("fit", "y ~ . - note", path, "--json"), {"polars + Gram": in_process(peer)}, floor=data.reading(path))


def group_sums(path):
    """Polars sums each group's cross-products, and numpy solves them all at once."""
    frame = pl.read_csv(path)
    columns = [pl.col(name) for name in frame.columns if name != "group"]
    n = len(columns)
    upper = np.triu_indices(n)
    products = [(columns[i] * columns[j]).sum().alias(f"{i} {j}") for i, j in zip(*upper)]
    sums = frame.group_by("group").agg(pl.len(), *(column.sum() for column in columns), *products).sort("group").to_numpy()
    moments = np.empty((len(sums), n + 1, n + 1))
    moments[:, 0, :] = moments[:, :, 0] = sums[:, 1 : n + 2]
    moments[:, upper[0] + 1, upper[1] + 1] = moments[:, upper[1] + 1, upper[0] + 1] = sums[:, n + 2 :]
    return np.linalg.solve(moments[:, :n, :n], moments[:, :n, n:]).ravel()


def by_group(in_order):
    path, out = data.grouped_csv(2_000_000, 5, 20_000, in_order), WORK / "groups.csv"
    script = '"$0" fit "y ~ ." "$1" --by group --to csv > "$2"'
    ours = process("sh", "-c", script, WORK / "regress", path, out, answer=lambda _: pl.read_csv(out)["estimate"].to_numpy())
    return Contest(ours, {"polars sums + batched solve": in_process(lambda: group_sums(path))}, floor=data.reading(path))


row("groups", "Each of 20,000 groups, 2M × 7, shuffled, to CSV")(lambda: by_group(False))
row("groups-sorted", "The same, sorted by group")(lambda: by_group(True))


@row("diabetes", "Diabetes, 442 rows, whole process for both")
def diabetes():
    path = Path(__file__).parent.parent / "cmd/regress/data/diabetes.csv"
    script = (
        "import sys, numpy as np; a = np.loadtxt(sys.argv[1], delimiter=',', skiprows=1);"
        "print(np.linalg.lstsq(np.c_[np.ones(len(a)), a[:, :-1]], a[:, -1])[0].tolist())"
    )
    return Contest(command("fit", path, "--json"), {"numpy": process(sys.executable, "-c", script, path, answer=json.loads)})


def from_memory(rows, predictors):
    x, y = data.linear(rows, predictors)
    ours = library("fitxy", *data.binary(f"{rows}x{predictors}", x, y), 1)
    return Contest(ours, {"numpy Gram": in_process(lambda: gram(x, y))}, floor=data.summing(rows, predictors))


row("memory-long", "In memory, 10M × 10")(lambda: from_memory(10_000_000, 10))
row("memory", "In memory, 1M × 100")(lambda: from_memory(1_000_000, 100))
row("memory-wide", "In memory, 200k × 500")(lambda: from_memory(200_000, 500))


@row("polynomial", "Degree 12 on 5M points, in memory")
def polynomial():
    rng = np.random.default_rng(3)
    x = rng.uniform(-1, 1, 5_000_000)
    y = np.sin(4 * x) + 0.1 * rng.standard_normal(len(x))
    ours = library("fit", *data.binary("curve", x[:, None], y), "y ~ poly(x1, 12)")
    return Contest(ours, {"numpy.polyfit": in_process(lambda: np.polyfit(x, y, 12)[::-1])}, 1e-6, data.summing(len(x), 1))


@row("predict", "Predict, CSV to CSV, 2M × 21, predictions only")
def predict():
    path, model, out = data.csv(2_000_000, 20), WORK / "model.json", WORK / "predictions.csv"
    beta = command("fit", "y ~ .", path, "--json", "-o", model)().answer

    def written(_=None):
        return pl.read_csv(out)["prediction"].to_numpy()

    def peer():
        total = pl.sum_horizontal(pl.col(f"x{j}") * beta[j] for j in range(1, 21)) + beta[0]
        seconds = in_process(lambda: pl.scan_csv(path).select(prediction=total).sink_csv(out))().seconds
        return Result(seconds, written())

    ours = process("sh", "-c", '"$0" predict "$1" "$2" --only > "$3"', WORK / "regress", model, path, out, answer=written)
    return Contest(ours, {"polars streaming": peer}, floor=data.reading(path))


@row("predict-row", "Predict one row, 100 columns")
def predict_row():
    x, y = data.linear(1000, 100)
    model, calls = LinearRegression().fit(x, y), 2000

    def peer():
        result = in_process(lambda: [model.predict(x[:1]) for _ in range(calls)])()
        return Result(result.seconds / calls, result.answer[0])

    return Contest(library("row", *data.binary("1000x100", x, y)), {"scikit-learn": peer}, floor={"flops": 200})
