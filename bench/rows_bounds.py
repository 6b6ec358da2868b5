"""Least squares within bounds, against scipy."""

import polars as pl
from scipy.optimize import nnls

import data
from harness import Contest, command, in_process, row


@row("nonnegative", "Nonnegative least squares, CSV, 200k × 101")
def nonnegative():
    path = data.csv(200_000, 100)

    def peer():
        frame = pl.read_csv(path)
        return nnls(frame.drop("y").to_numpy(), frame["y"].to_numpy())[0]

    fit = command("fit", "y ~ 0 + .", path, "--nonnegative", "--json")
    return Contest(fit, {"polars + nnls": in_process(peer)}, floor=data.reading(path))
