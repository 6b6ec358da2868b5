"""Smooths, against mgcv's bam."""

import json
import os
import subprocess

import numpy as np
import polars as pl

import data
from harness import Contest, Result, command, row

COLUMNS = "abcd"


def formula(term):
    return "y ~ " + " + ".join(term.format(name) for name in COLUMNS)


# bam reads and fits once to warm up, on the first rows, and uses every core, as regress does.
SCRIPT = f"""
    suppressMessages(library(mgcv))
    fit <- function(...) bam({formula('s({}, bs = "cr", k = 20)')}, discrete = TRUE, nthreads = {os.cpu_count()},
                             data = data.table::fread(commandArgs(TRUE)[1], nThread = {os.cpu_count()}, ...))
    invisible(fit(nrows = 20000))
    seconds <- system.time(m <- fit())[["elapsed"]]
    cat(jsonlite::toJSON(c(seconds, mean(fitted(m)), sqrt(mean((m$y - fitted(m))^2))), digits = NA))"""


def curves_csv(rows=1_000_000):
    def write(path):
        rng = np.random.default_rng(8)
        a, b, c, d = x = rng.random((4, rows))
        y = 2 * np.sin(np.pi * a) + np.exp(2 * b) + np.sin(9 * c) + 4 * (d - 0.5) ** 2 + rng.standard_normal(rows)
        pl.DataFrame(dict(zip(COLUMNS, x), y=y)).write_csv(path, float_precision=6)

    return data.kept(f"{rows}-curves.csv", write)


@row("smooths", "Four smooths of 20 columns, 1M rows")
def smooths():
    path = curves_csv()

    def answer(output):
        """The bases differ, so the fits agree in their level and their error."""
        fit = json.loads(output)
        return [fit["coefficients"][0]["estimate"], fit["rmse"]]

    def peer():
        seconds, *values = json.loads(subprocess.check_output(["Rscript", "-e", SCRIPT, path]))
        return Result(seconds, values)

    ours = command("fit", formula("s({}, k=20)"), path, "--json", answer=answer)
    return Contest(ours, {"fread + bam": peer}, 2e-5, floor=data.reading(path))
