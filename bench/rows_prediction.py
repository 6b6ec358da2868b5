"""select with no flags against tuned LightGBM, on real tables. They are read from the folder REGRESS_REFERENCE_DATA."""

import json
import os
import statistics
import time
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd

from harness import WORK, command, report

# The response of each table, and the columns to leave out.
TABLES = {
    "concrete": ("strength", []),
    "airfoil": ("sound_pressure", []),
    "energy_efficiency": ("heating_load", ["cooling_load"]),
    "yacht": ("resistance", []),
    "auto_mpg": ("mpg", ["name"]),
    "diabetes": ("target", []),
    "abalone": ("rings", []),
    "california_housing": ("median_house_value", []),
    "insurance": ("charges", []),
    "winequality-red": ("quality", []),
    "diamonds": ("price", []),
}

SETTINGS = dict(
    objective="l2", learning_rate=0.03, num_leaves=31, min_data_in_leaf=5,
    bagging_fraction=0.8, bagging_freq=1, feature_fraction=0.8, seed=0, verbose=-1,
)


def split(path, left_out):
    """Returns the training rows and the test rows, which are every fifth complete one."""
    frame = pd.read_csv(path, sep=None, engine="python").drop(columns=left_out).dropna()
    frame = frame.astype({name: "category" for name in frame.select_dtypes(exclude="number")})
    tested = np.arange(len(frame)) % 5 == 4
    return frame[~tested], frame[tested]


def boosted(train, test, response):
    """Returns LightGBM's test RMSE, with its rounds chosen by cross-validation, and its seconds."""
    start = time.perf_counter()
    rows = lightgbm.Dataset(train.drop(columns=response), train[response], free_raw_data=False)
    errors = lightgbm.cv(SETTINGS, rows, 5000, stratified=False, callbacks=[lightgbm.early_stopping(50, verbose=False)])
    model = lightgbm.train(SETTINGS, rows, len(errors["valid l2-mean"]))
    misses = model.predict(test.drop(columns=response)) - test[response]
    return np.sqrt(np.mean(misses**2)), time.perf_counter() - start


def selected(train, test, response):
    """Returns a Result whose answer is the winner's name and its test RMSE."""
    paths = WORK / "prediction-train.csv", WORK / "prediction-test.csv"
    train.to_csv(paths[0], index=False)
    test.to_csv(paths[1], index=False)

    def answer(output):
        selection = json.loads(output)
        return next(c["name"] for c in selection["candidates"] if c["best"]), selection["best"]["test"]["rmse"]

    return command("select", f"{response} ~ .", paths[0], "--test", paths[1], "--json", answer=answer)()


@report("prediction")
def prediction():
    folder = os.environ.get("REGRESS_REFERENCE_DATA")
    if not folder:
        print("prediction needs REGRESS_REFERENCE_DATA")
        return
    print("| Table | Rows | LightGBM | Its seconds | select | Ratio | Seconds | Memory | Winner |\n|---|--:|--:|--:|--:|--:|--:|--:|---|")
    ratios = []
    for name, (response, left_out) in TABLES.items():
        train, test = split(Path(folder, "real", name + ".csv"), left_out)
        peer, seconds = boosted(train, test, response)
        ours = selected(train, test, response)
        winner, rmse = ours.answer
        ratios.append(rmse / peer)
        print(f"| {name} | {len(train):,} | {peer:,.5g} | {seconds:.1f} | {rmse:,.5g} | {ratios[-1]:.2f} "
              f"| {ours.seconds:.1f} | {ours.megabytes:.0f} MB | {winner} |", flush=True)
    print(f"\nThe geometric mean of the ratios is {statistics.geometric_mean(ratios):.3f}, and the highest is {max(ratios):.2f}.")
