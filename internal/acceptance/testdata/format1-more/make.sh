#!/usr/bin/env bash
# How the files here were made, by the release that wrote format 1. They stand for what users have saved: never make them again.
set -euo pipefail

save() {
  local name=$1
  shift
  regress "$@" rows.csv -o "$name.json" >/dev/null
  regress predict "$name.json" rows.csv --only --interval prediction -o "$name.csv"
}

save descent-ridge fit 'y ~ x + z' --solver lbfgs --ridge 2 --no-scale --check-gradient
save wide fit 'y ~ rbf(x, 200)' --ridge 1
save weighted-net fit 'y ~ x + z' --hidden 2 --weights w --cv 3

mkdir -p pieces
head -n 21 rows.csv >pieces/first.csv
(head -n 1 rows.csv && tail -n +22 rows.csv) >pieces/rest.csv
regress plan 'y ~ x + town' rows.csv --ridge 2 --fold-column floor --seed 18446744073709551615 -o pieces/plan.json
regress shard pieces/plan.json pieces/first.csv -o pieces/first.json
regress shard pieces/plan.json pieces/rest.csv -o pieces/rest.json
regress merge pieces/first.json pieces/rest.json --json >pieces/merged.json
