"""Predicts the rows of each CSV file that is named with the export beside it, as a user of one runtime would."""

import csv
import math
import runpy
import sys
from pathlib import Path


def python(path):
    predict = runpy.run_path(path.with_suffix(".py"))["predict"]
    with open(path, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            try:
                yield predict(row)
            except (ValueError, ArithmeticError):
                yield math.nan


def duck(path):
    import duckdb

    duckdb.sql("SET TimeZone = 'Asia/Kolkata'")
    rows = duckdb.sql(f"SELECT {path.with_suffix('.sql').read_text(encoding='utf-8')} FROM read_csv('{path}')").fetchall()
    return [math.nan if y is None else y for (y,) in rows]


runtime, *paths = sys.argv[1:]
for path in paths:
    print(*{"python": python, "duckdb": duck}[runtime](Path(path)))
