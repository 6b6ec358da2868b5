"""Seeded data, written once and kept."""

import numpy as np
import polars as pl

from harness import WORK


def linear(rows, predictors, seed=1):
    """Normal predictors, and a response that is linear in them, with noise."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, predictors))
    return x, 3 + x @ rng.standard_normal(predictors) + rng.standard_normal(rows)


def frame(x, y):
    return pl.from_numpy(x, schema=[f"x{j + 1}" for j in range(x.shape[1])]).with_columns(y=y)


def kept(name, write):
    path = WORK / name
    if not path.exists():
        draft = WORK / ("draft-" + name)
        write(draft)
        draft.rename(path)
    return path


def csv(rows, predictors, decimals=4):
    return kept(
        f"{rows}x{predictors}-{decimals}.csv",
        lambda path: frame(*linear(rows, predictors)).write_csv(path, float_precision=decimals),
    )


def mixed_csv(rows):
    """Eight numbers, a category of 50 levels, and quoted text that no formula uses."""

    def write(path):
        x, y = linear(rows, 8)
        level = np.random.default_rng(2).integers(50, size=rows)
        note = pl.format('order {}, marked "urgent"', pl.int_range(rows))
        city = pl.Series([f"city{k:02}" for k in range(50)])[level]
        frame(x, y + level / 10).with_columns(city=city, note=note).write_csv(path, float_precision=4)

    return kept(f"{rows}-mixed.csv", write)


def grouped_csv(rows, predictors, groups, in_order):
    """Each group has its own intercept and its own first slope."""

    def write(path):
        x, y = linear(rows, predictors)
        group = np.random.default_rng(4).integers(groups, size=rows)
        table = frame(x, y + np.sin(group) + np.cos(group) * x[:, 0]).with_columns(group=group)
        (table.sort("group", maintain_order=True) if in_order else table).write_csv(path, float_precision=4)

    return kept(f"{rows}x{predictors}-{groups}-groups{'-sorted' * in_order}.csv", write)


def binary(name, x, y):
    """The arguments that hand a table to the timer: a file of x by rows and then y, and its shape."""
    return kept(name + ".bin", lambda path: np.concatenate([x.ravel(), y]).tofile(path)), *x.shape


def reading(path):
    """The floor of a job that reads a file."""
    return {"file": path.stat().st_size}


def summing(rows, predictors):
    """The floor of the cross-products of a table in memory."""
    return {"flops": rows * (predictors + 2) * (predictors + 3), "memory": 8 * rows * (predictors + 1)}
