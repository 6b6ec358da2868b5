"""Gradient descent and nets. The answers are training errors, which agree only
roughly, since the contestants start and shuffle differently."""

import json

import numpy as np

import data
import peers_nets
from harness import Contest, Result, library, row


def ours(table, epochs, per, **spec):
    """The time of so many epochs, as the difference between a run of that many and a run of none."""

    def call(count):
        return library("descend", *table, json.dumps({**spec, "Descent": {**spec["Descent"], "Epochs": count}}))()

    def run():
        result = call(epochs)
        return Result((result.seconds - call(0).seconds) / per, result.answer)

    return run


def peer(function, per, *args):
    def run():
        seconds, rmse = function(*args)
        return Result(seconds / per, [rmse])

    return run


def sgd(shuffle):
    x, y = data.linear(1_000_000, 100)
    descent, epochs = {"Rate": 1e-4, "NoShuffle": not shuffle, "Memory": 1 << 30}, 8
    return Contest(
        ours(data.binary("1000000x100", x, y), epochs, epochs, Solver="sgd", NoScale=True, Descent=descent),
        {"SGDRegressor": peer(peers_nets.sklearn_sgd, epochs, x, y, 1e-4, epochs, shuffle)},
        0.01,
        {"memory": x.nbytes},
    )


row("sgd", "SGD, one row a step, 1M × 100, an epoch, shuffled")(lambda: sgd(True))
row("sgd-ordered", "The same, in order")(lambda: sgd(False))


def net(rows, inputs, hidden, activation, rate, batch, epochs, per):
    rng = np.random.default_rng(4)
    x = rng.standard_normal((rows, inputs))
    y = np.tanh(x @ rng.standard_normal(inputs) / np.sqrt(inputs)) + 0.3 * rng.standard_normal(rows)
    y = (y - y.mean()) / y.std()
    table, args = data.binary(f"net{rows}x{inputs}", x, y), (x, y, hidden, activation, rate, epochs, batch)
    layers = np.multiply([inputs, *hidden], [*hidden, 1])
    products = 3 * layers.sum() - layers[0]  # forward, back and gradient; nothing goes back to the inputs
    return Contest(
        ours(table, epochs, per, Solver="adam", Hidden=hidden, Activation=activation, Descent={"Rate": rate, "Batch": batch}),
        {"JAX scan": peer(peers_nets.jax_net, per, *args), "PyTorch": peer(peers_nets.torch_net, per, *args)},
        0.25 if rows > 10 else 1,
        {"flops": products * rows * epochs / per},  # two operations each, at twice the rate in float32
    )


row("net-tiny", "Net 1-3-1, 5,000 Adam steps")(lambda: net(10, 1, [3], "sigmoid", 0.01, 10, 5000, 1))
row("net", "Net 10-64-64-1, batch 128, an epoch of 100k rows")(lambda: net(100_000, 10, [64, 64], "relu", 1e-3, 128, 10, 10))
row("net-large", "Net 100-256-256-1, batch 256, the same")(lambda: net(100_000, 100, [256, 256], "relu", 1e-3, 256, 3, 3))
row("net-silu", "The same net with SiLU, which leaves no zeros to skip")(lambda: net(100_000, 100, [256, 256], "silu", 1e-3, 256, 3, 3))
