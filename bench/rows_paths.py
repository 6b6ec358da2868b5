"""A family's lasso path, against glmnet."""

import json
import subprocess

import numpy as np

import data
from harness import Contest, Result, command, row
from rows_families import ten_times

PATH = ("y ~ .", "--family", "binomial", "--lasso", "auto", "--json")

SCRIPT = """
    suppressMessages(library(glmnet)); set.seed(1)
    table <- data.table::fread(commandArgs(TRUE)[1])
    x <- as.matrix(table[, !"y"])
    invisible(glmnet(x[1:1000, ], table$y[1:1000], family = "binomial"))
    seconds <- system.time(fit <- cv.glmnet(x, table$y, family = "binomial"))[["elapsed"]]
    cat(jsonlite::toJSON(c(seconds, as.numeric(coef(fit, s = "lambda.min"))), digits = NA))"""


def sparse_csv(rows):
    """Fifty numbers, of which twenty matter."""

    def write(path):
        rng = np.random.default_rng(7)
        x = rng.standard_normal((rows, 50))
        chance = 1 / (1 + np.exp(0.5 - x[:, :20] @ (0.3 * rng.standard_normal(20))))
        data.frame(x, rng.binomial(1, chance)).write_csv(path, float_precision=4)

    return data.kept(f"{rows}-sparse-logistic.csv", write)


@row("logistic-lasso", "Logistic lasso path, 10 folds, 100k × 50; regress from CSV, the peer in memory")
def logistic_lasso():
    path = sparse_csv(100_000)

    def peer():
        seconds, *answer = json.loads(subprocess.check_output(["Rscript", "-e", SCRIPT, path]))
        return Result(seconds, answer)

    return Contest(command("fit", *PATH, path), {"cv.glmnet": peer}, 1e-2, data.reading(path))


row("logistic-lasso-long", "That table ten times over, from a pipe")(lambda: ten_times(sparse_csv(100_000), PATH))
