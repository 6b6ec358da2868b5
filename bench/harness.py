"""What every row of the benchmark shares: contestants, and how they are timed."""

import json
import os
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

WORK = Path(os.environ["REGRESS_BENCH_DIR"])
ROWS = {}
REPORTS = {}


@dataclass
class Result:
    seconds: float
    answer: object
    megabytes: float | None = None


@dataclass
class Contest:
    """regress and its peers, each a function that runs once and returns a Result."""

    regress: Callable[[], Result]
    peers: dict[str, Callable[[], Result]]
    tolerance: float = 1e-7  # on the answers, relative to the largest of them
    # The least that the work needs: "flops" in float64, bytes of "memory", and bytes of a "file".
    floor: dict[str, float] = field(default_factory=dict)
    harder: bool = False  # the peer is regress on an easier job, whose answer is another


def row(name, work):
    """Registers a function that prepares a Contest."""

    def register(prepare):
        ROWS[name] = (work, prepare)
        return prepare

    return register


def report(name):
    """Registers a function that prints a table of its own, for a comparison of answers and not of times."""

    def register(write):
        REPORTS[name] = write
        return write

    return register


def in_process(work):
    """A peer, timed warm inside this process."""

    def run():
        start = time.perf_counter()
        answer = work()
        return Result(time.perf_counter() - start, answer)

    return run


def timer(*args, program="timer"):
    done = subprocess.run([WORK / program, *map(str, args)], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def process(*args, answer):
    """A whole process, from its start to its exit. answer reads its output."""

    def run():
        report = timer("process", *args)
        return Result(report["seconds"], answer(report["output"]), report["megabytes"])

    return run


def estimates(output):
    return [c["estimate"] for c in json.loads(output)["coefficients"]]


def command(*args, answer=estimates):
    return process(WORK / "regress", *args, answer=answer)


def library(job, *args):
    """A call of the library on data in memory, timed warm inside its process."""

    def run():
        report = timer(job, *args)
        return Result(report["seconds"], report["answer"])

    return run
