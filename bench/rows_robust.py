"""Huber's loss against MASS::rlm, and the MM-estimate against robustbase::lmrob."""

import json
import os
import subprocess

import numpy as np

import data
from harness import Contest, Result, command, row

ROWS = 200_000


def script(call):
    """The peer reads and fits once to warm up, on the first rows, and reads with every core, as regress does."""
    return f"""
    invisible(loadNamespace(sub("::.*", "", "{call}")))
    fit <- function(...) {call}(y ~ ., data.table::fread(commandArgs(TRUE)[1], nThread = {os.cpu_count()}, ...))
    invisible(fit(nrows = 20000))
    seconds <- system.time(m <- fit())[["elapsed"]]
    cat(jsonlite::toJSON(c(seconds, coef(m)), digits = NA))"""


def outliers_csv(rows):
    """A tenth of the responses are off by about ten standard deviations."""

    def write(path):
        rng = np.random.default_rng(9)
        x = rng.standard_normal((rows, 10))
        slips = (rng.random(rows) < 0.1) * rng.normal(10, 5, rows)
        data.frame(x, 1 + x @ rng.standard_normal(10) + rng.standard_normal(rows) + slips).write_csv(path, float_precision=4)

    return data.kept(f"{rows}-outliers.csv", write)


def ours(loss, path):
    return command("fit", "y ~ .", path, "--loss", loss, "--json")


def contest(loss, call, tolerance):
    path = outliers_csv(ROWS)

    def peer():
        seconds, *values = json.loads(subprocess.check_output(["Rscript", "-e", script(call), path]))
        return Result(seconds, values)

    return Contest(ours(loss, path), {"fread + " + call.split("::")[1]: peer}, tolerance, floor=data.reading(path))


# At its default tolerance, rlm stops at four or five digits.
row("huber", "Huber's loss, 200k × 11, a tenth outliers")(lambda: contest("huber", "MASS::rlm", 1e-4))
row("mm", "The MM-estimate of the same table")(lambda: contest("mm", "robustbase::lmrob", 1e-6))
row("huber-long", "Huber's loss on ten times the rows")(lambda: Contest(ours("huber", outliers_csv(10 * ROWS)), {}))
row("mm-long", "The MM-estimate of that table")(lambda: Contest(ours("mm", outliers_csv(10 * ROWS)), {}))
