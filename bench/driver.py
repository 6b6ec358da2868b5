"""Runs regress and its peers in turns, checks that they agree, and prints a table."""

import argparse
import statistics
import sys
import time

import numpy as np
import threadpoolctl

import data
import rows_bounds  # noqa: F401
import rows_cliffs  # noqa: F401
import rows_curves  # noqa: F401
import rows_descent  # noqa: F401
import rows_families  # noqa: F401
import rows_files  # noqa: F401
import rows_forecasts  # noqa: F401
import rows_go  # noqa: F401
import rows_linear  # noqa: F401
import rows_panels  # noqa: F401
import rows_paths  # noqa: F401
import rows_prediction  # noqa: F401
import rows_quantiles  # noqa: F401
import rows_robust  # noqa: F401
import rows_selection  # noqa: F401
import rows_smooths  # noqa: F401
import rows_spark  # noqa: F401
from harness import REPORTS, ROWS, timer


def measure(contest, runs):
    """Returns each contestant's results. The first round warms up and checks the answers."""
    contestants = {"regress": contest.regress, **contest.peers}
    results = {name: [] for name in contestants}
    for _ in range(runs + 1):
        for name, run in contestants.items():
            time.sleep(0.25)  # a peer's threads spin for a while after their work
            results[name].append(run())
    ours = np.asarray(results["regress"][0].answer, dtype=float)
    for name in {} if contest.harder else contest.peers:
        miss = np.max(np.abs(ours - np.asarray(results[name][0].answer))) / np.max(np.abs(ours))
        if not miss <= contest.tolerance:
            sys.exit(f"regress and {name} differ by {miss:.1e}")
    return {name: all[1:] for name, all in results.items()}


def duration(seconds):
    unit, scale = next((u, s) for u, s in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)] if seconds >= s or u == "ns")
    return f"{seconds / scale:.3g} {unit}"


def times(ratio):
    return f"{ratio:,.{0 if ratio >= 20 else 1 if ratio >= 1 else 2}f}×"


def main():
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS | REPORTS))
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS | REPORTS):
        parser.error(f"no row {', '.join(unknown)}; the rows are {', '.join(ROWS | REPORTS)}")
    names = args.rows or list(ROWS | REPORTS)
    if timed := [name for name in names if name in ROWS]:
        time_rows(timed, args.runs)
    for name in names:
        if name in REPORTS:
            print()
            REPORTS[name]()


def time_rows(names, runs):
    blas = next(p for p in threadpoolctl.threadpool_info() if p["user_api"] == "blas")
    print(f"numpy {np.__version__}, {blas['internal_api']} {blas.get('architecture', '')}, {blas['num_threads']} threads")
    limits = timer(data.csv(2_000_000, 20), program="limits")
    print("The machine: {flops:.0f} GFLOP/s in float64, {memory:.0f} GB/s from memory, {file:.0f} GB/s from a cached file\n".format(
        **{name: rate / 1e9 for name, rate in limits.items()}))
    print("| Row | Work | regress | Memory | Floor | Peer | Its time | Ratio |\n|---|---|--:|--:|--:|---|--:|--:|")
    for name in names:
        work, prepare = ROWS[name]
        contest = prepare()
        results = measure(contest, runs)
        median = {who: statistics.median(r.seconds for r in rs) for who, rs in results.items()}
        ours, peak = median.pop("regress"), max(r.megabytes or 0 for r in results["regress"])
        floor = max((size / limits[kind] for kind, size in contest.floor.items()), default=0)
        lead = f"| `{name}` | {work} | {duration(ours)} | {f'{peak:.0f} MB' if peak else ''} | {duration(floor) if floor else ''} |"
        for peer, seconds in sorted(median.items(), key=lambda item: item[1]):
            figure = f"{times(ours / seconds)} as long" if contest.harder else times(seconds / ours)
            print(f"{lead} {peer} | {duration(seconds)} | {figure} |", flush=True)
            lead = "| | | | | |"
        if not median:
            print(f"{lead} | | |", flush=True)


main()
