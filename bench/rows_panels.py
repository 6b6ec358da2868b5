"""Absorbed effects, against fixest."""

import json
import os
import subprocess

import numpy as np
import polars as pl

import data
from harness import Contest, Result, command, row

FORMULA, YEARS = "y ~ x1 + x2 | worker + firm + year", 10

# fixest reads and fits once to warm up, on the first rows, and uses every core, as regress does.
SCRIPT = f"""
    suppressMessages(library(fixest)); setFixest_nthreads({os.cpu_count()}); setFixest_notes(FALSE)
    fit <- function(...) feols({FORMULA}, data.table::fread(commandArgs(TRUE)[1], nThread = {os.cpu_count()}, ...), cluster = ~worker)
    invisible(try(fit(nrows = 200000), silent = TRUE))
    seconds <- system.time(m <- fit())[["elapsed"]]
    cat(jsonlite::toJSON(c(seconds, coef(m), 1000 * se(m)), digits = NA))"""


def panel(name, workers, firms, employers):
    """Shuffled rows of each worker in each year. employers draws a firm for each."""

    def write(path):
        rng = np.random.default_rng(1)
        firm = employers(rng).ravel()
        worker, year = np.divmod(np.arange(workers * YEARS), YEARS)
        ability, pay, boom = rng.standard_normal(workers)[worker], rng.standard_normal(firms)[firm], rng.standard_normal(YEARS)[year]
        x1 = rng.standard_normal(len(firm)) + 0.5 * ability + 0.5 * pay
        x2 = rng.standard_normal(len(firm)) + 0.3 * pay + boom
        y = x1 - 0.5 * x2 + ability + pay + boom + rng.standard_normal(len(firm))
        table = pl.DataFrame({"y": y, "x1": x1, "x2": x2, "worker": worker + 1, "firm": firm + 1, "year": year + 2010})
        table[rng.permutation(len(firm))].write_csv(path, float_precision=4)

    return data.kept(name, write)


def contest(path, tolerance):
    def answer(output):
        coefficients = json.loads(output)["coefficients"]
        return [c["estimate"] for c in coefficients] + [1000 * c["std_error"] for c in coefficients]

    def peer():
        seconds, *values = json.loads(subprocess.check_output(["Rscript", "-e", SCRIPT, path]))
        return Result(seconds, values)

    ours = command("fit", FORMULA, path, "--se", "cluster:worker", "--json", answer=answer)
    return Contest(ours, {"fread + feols": peer}, tolerance, floor=data.reading(path))


@row("panel", "Three absorbed effects, clustered: 5M rows, 500k workers, 20k firms at random, 10 years")
def easy():
    workers, firms = 500_000, 20_000
    return contest(panel("panel.csv", workers, firms, lambda rng: rng.integers(firms, size=(workers, YEARS))), 1e-7)


@row("panel-hard", "The same, 500k rows, with 2,000 firms in a ring that a tenth of the workers move along each year")
def hard():
    workers, firms = 50_000, 2000

    def employers(rng):
        steps = (rng.random((workers, YEARS)) < 0.1) * rng.choice([-1, 1], (workers, YEARS))
        return (rng.integers(firms, size=(workers, 1)) + steps.cumsum(1)) % firms

    return contest(panel("panel-hard.csv", workers, firms, employers), 1e-4)  # at its default tolerance, fixest stops at five digits
