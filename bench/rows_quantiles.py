"""The exact fit of a quantile, against the fastest method of quantreg::rq."""

import json
import os
import subprocess

import numpy as np

import data
from harness import Contest, Result, command, row

ROWS, QUANTILE = 1_000_000, 0.75

# The peer reads and fits once to warm up, on the first rows, and reads with every core, as regress does.
SCRIPT = f"""
invisible(loadNamespace("quantreg"))
fit <- function(...) {{
  rows <<- data.table::fread(commandArgs(TRUE)[1], nThread = {os.cpu_count()}, ...)
  quantreg::rq(y ~ ., {QUANTILE}, rows, method = "pfn")
}}
invisible(fit(nrows = 50000))
seconds <- system.time(m <- fit())[["elapsed"]]
u <- rows$y - cbind(1, as.matrix(rows[, !"y"])) %*% coef(m)
cat(jsonlite::toJSON(c(seconds, sum(u * ({QUANTILE} - (u < 0)))), digits = NA))"""


def noisy_csv(rows):
    def write(path):
        rng = np.random.default_rng(10)
        x = rng.standard_normal((rows, 20))
        data.frame(x, 1 + x @ rng.standard_normal(20) + rng.standard_normal(rows)).write_csv(path, float_precision=4)

    return data.kept(f"{rows}-quantile.csv", write)


def objectives(output):
    summary = json.loads(output)
    return [fit["objective"] for fit in summary.get("groups", [summary])]


def ours(path, quantiles=QUANTILE):
    return command("fit", "y ~ .", path, "--quantile", str(quantiles), "--json", answer=objectives)


@row("quantile", "The quantile 0.75, exact and with standard errors, 1M × 21")
def contest():
    path = noisy_csv(ROWS)

    def peer():
        seconds, *objective = json.loads(subprocess.check_output(["Rscript", "-e", SCRIPT, path]))
        return Result(seconds, objective)

    return Contest(ours(path), {"fread + rq, pfn": peer}, 1e-10, floor=data.reading(path))


row("quantile-list", "Three quantiles of the same table")(lambda: Contest(ours(noisy_csv(ROWS), "0.1,0.5,0.9"), {}))
row("quantile-long", "The quantile 0.75 of ten times the rows")(lambda: Contest(ours(noisy_csv(10 * ROWS)), {}))
