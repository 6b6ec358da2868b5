"""Generalised linear models, against glum."""

import numpy as np
import polars as pl
from glum import GeneralizedLinearRegressor

import data
from harness import WORK, Contest, command, estimates, in_process, process, row

LEVELS = (6, 12, 22, 50)


def logistic_csv(rows):
    def write(path):
        rng = np.random.default_rng(5)
        x = rng.standard_normal((rows, 20))
        chance = 1 / (1 + np.exp(0.5 - x @ (0.3 * rng.standard_normal(20))))
        data.frame(x, rng.binomial(1, chance)).write_csv(path, float_precision=4)

    return data.kept(f"{rows}-logistic.csv", write)


def claims_csv(rows):
    """Five numbers, four categories and an exposure."""

    def write(path):
        rng = np.random.default_rng(6)
        x = rng.standard_normal((rows, 5))
        exposure = rng.uniform(0.1, 1, rows)
        eta = -1 + x @ (0.2 * rng.standard_normal(5))
        categories = {}
        for name, count in zip("abcd", LEVELS):
            level = rng.integers(count, size=rows)
            eta += 0.2 * rng.standard_normal(count)[level]
            categories[name] = pl.Series([f"{name}{k:02}" for k in range(count)])[level]
        table = data.frame(x, rng.poisson(exposure * np.exp(eta))).with_columns(exposure=exposure, **categories)
        table.write_csv(path, float_precision=4)

    return data.kept(f"{rows}-claims.csv", write)


def glum(family, x, y, offset=None):
    """Its own tolerance would leave only four digits."""
    fit = GeneralizedLinearRegressor(family=family, alpha=0, drop_first=True, gradient_tol=1e-8).fit(x, y, offset=offset)
    return np.r_[fit.intercept_, fit.coef_]


LOGISTIC = ("y ~ .", "--family", "binomial", "--json")
CLAIMS = ("y ~ . - exposure + offset(log(exposure))", "--family", "poisson", "--json")


@row("logistic", "Logistic, 2M × 21")
def logistic():
    path = logistic_csv(2_000_000)

    def peer():
        frame = pl.read_csv(path)
        return glum("binomial", frame.drop("y").to_numpy(), frame["y"].to_numpy())

    return Contest(command("fit", *LOGISTIC, path), {"polars + glum": in_process(peer)}, 1e-6, data.reading(path))


@row("poisson", "Poisson with exposure, 1M rows: 5 numbers, and categories of 6, 12, 22 and 50 levels")
def poisson():
    path = claims_csv(1_000_000)
    levels = {name: pl.Enum([f"{name}{k:02}" for k in range(count)]) for name, count in zip("abcd", LEVELS)}

    def peer():
        frame = pl.read_csv(path, schema_overrides=levels)
        return glum("poisson", frame.drop("y", "exposure").to_pandas(), frame["y"].to_numpy(), np.log(frame["exposure"].to_numpy()))

    return Contest(command("fit", *CLAIMS, path), {"polars + glum": in_process(peer)}, 1e-6, data.reading(path))


def ten_times(path, arguments):
    script = 'file=$1; shift; (cat "$file"; for i in 1 2 3 4 5 6 7 8 9; do tail -n +2 "$file"; done) | "$0" fit "$@"'
    return Contest(process("sh", "-c", script, WORK / "regress", path, *arguments, answer=estimates), {})


row("logistic-long", "That logistic table ten times over, from a pipe")(lambda: ten_times(logistic_csv(2_000_000), LOGISTIC))
row("poisson-long", "That Poisson table ten times over, from a pipe")(lambda: ten_times(claims_csv(1_000_000), CLAIMS))
