"""Jobs that could be far slower than a plain fit, each against that."""

import gzip

import numpy as np
import polars as pl

import data
from harness import WORK, Contest, process, row
from rows_smooths import curves_csv, formula


def run(*args):
    """regress, with its output in a file."""
    return process("sh", "-c", 'out=$1; shift; "$0" "$@" > "$out" 2>&1', WORK / "regress", WORK / "output", *args, answer=len)


def against(ours, easier, name="a plain fit"):
    return Contest(ours, {name: easier}, harder=True)


def plain(path):
    return run("fit", "y ~ .", path)


def levels_csv(rows, predictors, levels, spelling="{}"):
    """A category g, each of whose levels has its own intercept and its own first slope."""

    def write(path):
        x, y = data.linear(rows, predictors)
        g = np.random.default_rng(5).integers(levels, size=rows)
        table = data.frame(x, y + np.sin(g) + np.cos(g) * x[:, 0]).with_columns(g=pl.format(spelling, pl.Series(g)))
        table.write_csv(path, float_precision=4)

    return data.kept(f"{rows}x{predictors}-{levels}-{spelling.format('levels')}.csv", write)


@row("splines", "Four `spline(x, 20)`, 1M rows")
def splines():
    return against(run("fit", formula("spline({}, 20)"), curves_csv()), plain(curves_csv()))


@row("codes", "A category of 20,000 numeric codes and 5 numbers, 2M rows")
def codes():
    path = levels_csv(2_000_000, 5, 20_000)
    return against(run("fit", "y ~ . - g + C(g)", path), plain(path))


@row("predict-all", "`predict` that copies all 21 columns, 2M rows")
def predict_all():
    path, model = data.csv(2_000_000, 20), WORK / "model.json"
    run("fit", "y ~ .", path, "-o", model)()
    return against(run("predict", model, path), plain(path))


@row("hc3", "`--se hc3`, 2M × 21")
def hc3():
    path = data.csv(2_000_000, 20)
    return against(run("fit", "y ~ .", path, "--se", "hc3"), plain(path))


def by_levels(job, few, many, rows=30_000):
    jobs = [job(levels_csv(rows, 1, levels, "g{}")) for levels in (many, few)]
    return against(*jobs, f"{few:,} levels")


@row("slopes", "`y ~ x * g` and its intervals, 30,000 rows, 2,000 levels")
def slopes():
    script = '"$0" fit "y ~ x1 * g" "$1" -o "$2" > "$3" 2>&1 && "$0" predict "$2" "$1" --interval prediction > "$3"'
    return by_levels(lambda path: process("sh", "-c", script, WORK / "regress", path, WORK / "model.json", WORK / "output", answer=len), 200, 2000)


@row("sgd-levels", "`--solver sgd`, 30,000 rows, 2,000 levels")
def sgd_levels():
    return by_levels(lambda path: run("fit", "y ~ x1 + g", path, "--solver", "sgd"), 200, 2000)


@row("select-levels", "`select`, 300,000 rows, 30,000 levels")
def select_levels():
    return by_levels(lambda path: run("select", "y ~ x1 + g", path), 3000, 30_000, 300_000)


@row("select-long", "`select`, 2M × 21")
def select_long():
    path = data.csv(2_000_000, 20)
    return against(run("select", "y ~ .", path), plain(path))


@row("gzip", "1M × 21 through gzip, 157 MB unpacked")
def gzipped():
    text = data.csv(1_000_000, 20)
    path = data.kept(text.name + ".gz", lambda path: path.write_bytes(gzip.compress(text.read_bytes(), 6)))
    return against(plain(path), plain(text))


@row("excel", "100k × 11 in a workbook")
def excel():
    text = data.csv(100_000, 10)
    path = data.kept(text.stem + ".xlsx", lambda path: pl.read_csv(text).write_excel(path))
    return against(plain(path), plain(text))
