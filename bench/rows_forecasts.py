"""Forecasts of R's own series, beside the airline model. The errors and the coverage of each go to standard error."""

import json
import subprocess
import sys

import numpy as np

from harness import WORK, Contest, Result, command, row

# Each series loses its last year, and then its last two. The forecast's defaults were set on the first list alone.
AIRLINE = """
    belts <- function(names) sapply(names, function(name) Seatbelts[, name], simplify = FALSE)
    from <- function(names) mget(names, inherits = TRUE)
    seen <- c(from(c("AirPassengers", "co2", "nottem", "UKDriverDeaths", "ldeaths", "UKgas", "freeny.y")), belts(c("front", "kms")))
    unseen <- c(from(c("USAccDeaths", "mdeaths", "fdeaths", "JohnsonJohnson", "austres")),
                belts(c("DriversKilled", "rear", "PetrolPrice", "VanKilled")), list(sunspots = sunspots + 1))
    cases <- list()
    seconds <- system.time(for (name in names(c(seen, unseen))) for (years in 1:2) {
        y <- c(seen, unseen)[[name]]; ahead <- years * frequency(y)
        train <- ts(head(as.numeric(y), -ahead), start = start(y), frequency = frequency(y))
        forecast <- predict(arima(log(train), c(0, 1, 1), c(0, 1, 1)), ahead)
        months <- round(12 * time(train))
        cases[[length(cases) + 1]] <- list(
            name = name, seen = name %in% names(seen), dates = sprintf("%d-%02d-01", months %/% 12, months %% 12 + 1),
            train = as.numeric(train), test = tail(as.numeric(y), ahead), airline = exp(as.numeric(forecast$pred)))
    })[["elapsed"]]
    cat(jsonlite::toJSON(list(seconds = seconds, cases = cases), auto_unbox = TRUE, digits = NA))"""


def airline():
    return json.loads(subprocess.check_output(["Rscript", "-e", AIRLINE]))


def rmse(case, forecast):
    return np.sqrt(np.mean(np.subtract(case["test"], forecast) ** 2))


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(values))))


def forecast(case):
    """Selects a model, and predicts the dates ahead."""
    path, model = WORK / "series.csv", WORK / "series.json"
    path.write_text("date,y\n" + "".join(f"{date},{y}\n" for date, y in zip(case["dates"], case["train"])))
    chosen = command("select", "y ~ date", path, "-o", model, answer=str)()
    ahead = command("predict", model, "--ahead", len(case["test"]), "--interval", "prediction", "--json", answer=json.loads)()
    return Result(chosen.seconds + ahead.seconds, ahead.answer, chosen.megabytes)


def report(cases):
    """Prints how the forecasts compare, and stops if they miss a target."""
    for case in cases:
        ours = forecast(case).answer
        case["ratio"] = rmse(case, ours["predictions"]) / rmse(case, case["airline"])
        case["coverage"] = np.mean(np.less_equal(ours["low"], case["test"]) & np.less_equal(case["test"], ours["high"]))
    sets = {name: [c for c in cases if c["name"] == name] for name in dict.fromkeys(c["name"] for c in cases)}
    sets["Seen"], sets["Unseen"] = [c for c in cases if c["seen"]], [c for c in cases if not c["seen"]]
    for name, own in sets.items():
        ratio, coverage = geometric_mean([c["ratio"] for c in own]), np.mean([c["coverage"] for c in own])
        print(f"{name:15} {ratio:.2f} times the airline model's error, {coverage:.0%} covered", file=sys.stderr)
        if name in ("Seen", "Unseen") and not (ratio <= 1.25 and coverage >= 0.88):
            sys.exit("the forecasts miss their target")


@row("forecasts", "`select` and `--ahead` on 38 cuts of monthly and quarterly series; the peer fits one model to each")
def forecasts():
    cases = airline()["cases"]
    report(cases)

    def ours():
        results = [forecast(case) for case in cases]
        error = geometric_mean([rmse(case, r.answer["predictions"]) for case, r in zip(cases, results)])
        return Result(sum(r.seconds for r in results), [error], max(r.megabytes for r in results))

    def peer():
        run = airline()
        return Result(run["seconds"], [geometric_mean([rmse(case, case["airline"]) for case in run["cases"]])])

    return Contest(ours, {"arima": peer}, 0.25)
