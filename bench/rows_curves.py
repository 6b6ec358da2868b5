"""Nonlinear curves, against scipy. Only the peer is given a start."""

import warnings

import numpy as np
import polars as pl
from scipy.optimize import curve_fit

import data
from harness import WORK, Contest, command, in_process, process, row

FORMULA, WELLS, DOSES = "y ~ logistic4(x)", 10_000, 12


def logistic4(x, bottom, top, half, hill):
    return bottom + (top - bottom) / (1 + (half / x) ** hill)


def peer_fit(x, y):
    with warnings.catch_warnings(action="ignore"):  # a step may try a negative half
        return curve_fit(logistic4, x, y, p0=[y.min(), y.max(), 0.3, 1], maxfev=5000)[0]


@row("curve", "`logistic4`, 1M points")
def curve():
    def write(path):
        rng = np.random.default_rng(1)
        x = 10 ** rng.uniform(-2, 2, 1_000_000)
        pl.DataFrame({"x": x, "y": logistic4(x, 5, 100, 1.5, 1.2) + 3 * rng.standard_normal(len(x))}).write_csv(path, float_precision=6)

    def peer():
        table = pl.read_csv(path)
        return peer_fit(table["x"].to_numpy(), table["y"].to_numpy())

    path = data.kept("doses.csv", write)
    return Contest(command("fit", FORMULA, path, "--json"), {"polars + curve_fit": in_process(peer)}, 1e-6, data.reading(path))


@row("wells", "The same for each of 10,000 wells of 12 points, to CSV")
def wells():
    def write(path):
        rng = np.random.default_rng(2)
        truth = rng.normal(5, 2, WELLS), rng.normal(100, 10, WELLS), 10 ** rng.uniform(-1.5, 0.5, WELLS), rng.uniform(0.7, 2, WELLS)
        well, x = np.repeat(np.arange(WELLS), DOSES), np.tile(np.logspace(-3, 2, DOSES), WELLS)
        y = logistic4(x, *(values[well] for values in truth)) + 3 * rng.standard_normal(len(x))
        pl.DataFrame({"well": well, "x": x, "y": y}).write_csv(path, float_precision=6)

    def peer():
        table = pl.read_csv(path)
        return [peer_fit(x, y)[1] for x, y in zip(*(table[name].to_numpy().reshape(WELLS, DOSES) for name in "xy"))]

    def tops(_):  # a few wells have a step between two doses, and so no one half or hill
        return pl.read_csv(out).filter(term="top")["estimate"].to_numpy()

    path, out = data.kept("wells.csv", write), WORK / "parameters.csv"
    script = '"$0" fit "$1" "$2" --by well --to csv > "$3" 2> /dev/null'
    ours = process("sh", "-c", script, WORK / "regress", FORMULA, path, out, answer=tops)
    return Contest(ours, {"curve_fit in a loop": in_process(peer)}, 1e-3, data.reading(path))
