#!/usr/bin/env bash
# How the files here were made. They stand for what users have saved: never make them again.
set -euo pipefail

# The intervals are for a weight of 1.
save() {
  local name=$1
  shift
  regress "$@" rows.csv -o "$name.json" >/dev/null
  awk -F, -v OFS=, 'NR > 1 { $6 = 1 } 1' rows.csv | regress predict "$name.json" --only --interval prediction -o "$name.csv"
}

save least-squares fit 'y ~ spline(x, 3) + day + town' --weights w --se hc3 --cv 5
save penalised fit 'y ~ x + z + town' --ridge 2 --lasso 1 --no-scale
save descent fit 'log(y) ~ x + I(z / 2)' --solver lbfgs --ridge 2
save net fit 'y ~ x + z' --hidden 2 --weights w
save groups fit 'y ~ x' --by town
save absorbed fit 'y ~ x + z | town + floor' --weights w --se hc1
save two-stage fit 'y ~ 1 | town:floor | x ~ z + I(x^3)'
save gamma-net fit 'y ~ z + town + offset(log(x))' --family gamma --hidden 2 --weights w
save family fit 'y ~ x + town + offset(log(w))' --family gamma --se hc1 --weights w
save family-absorbed fit 'round(y) ~ x | town' --family poisson
save family-penalised fit 'y ~ x + z + town' --family gamma --ridge 2 --lasso auto --weights w
save bounded fit 'y ~ x + z + town' --nonnegative --bounds 'x <= 1' --sigma w
save curve fit 'y ~ A*x^k + B*(town == "Bath")' --params A,k,B --weights w
save named-curve fit 'y ~ exp_decay(x)' --bounds 'baseline = 0' --se hc1
save additive fit 'y ~ s(x, k=8) + s(x, z, k=9) + s(day, period=7, k=4) + (1 | town/floor)' --weights w
save additive-gamma fit 'y ~ s(x, by=town, k=5) + (1 | floor)' --family gamma
save forecast fit 'y ~ day + x + town' --trend drift --seasons week --weights w

# No table this short makes select average, so average.json came from averageOf in the top-level average_test.go:
# half log(y) ~ spline(x, 3) + town, and half a net of 2 units. It was given a ridge's held-out residuals, and an optimism of 1.05.
regress predict average.json rows.csv --only --interval prediction -o average.csv
save huber fit 'y ~ x + z + town' --loss huber --weights w
save mm fit 'y ~ x + town' --loss mm
save huber-ridge fit 'y ~ x + z + town' --loss huber --ridge 2

regress fit 'log(y) ~ x + town' --quantile 0.2,0.5,0.8 --weights w rows.csv -o quantiles.json >/dev/null
regress predict quantiles.json rows.csv --only -o quantiles.csv

# Adaptive intervals need more rows. These miss a curve, and their skewed noise follows x and the town.
awk 'BEGIN {
  split("Bath 서울", towns); print "x,town,y"
  for (i = 1; i <= 900; i++) { x = i / 100; print x "," towns[i % 2 + 1] "," x * x / 2 - x * (i % 2 + 1) * (1 + log(i * 377 % 1009 / 1009)) / 8 }
}' | regress fit 'y ~ x + town' -o adaptive.json >/dev/null
regress predict adaptive.json rows.csv --only --interval prediction -o adaptive.csv

# Some parts of a model need more rows. In these, y steps at x = 2 and z has a long tail.
many() {
  awk 'function u() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
  BEGIN {
    seed = 1; split("Bath 서울", towns); print "x,z,town,floor,y,sold"
    for (i = 0; i < 600; i++) {
      x = 4 * u(); z = 1 / sqrt(u()) - 2; town = towns[i % 2 + 1]; floor = i % 37 + 1
      printf "%.2f,%.2f,%s,%d,%.2f,%s\n", x, z, town, floor, 5 + 8 * x + 3 * (x > 2) + x * (i % 2) + log(z + 2) + floor % 3 + u() / 2,
        (i * 7 % 40 < 10 * x ? "yes" : "no")
    }
  }'
}

# keep saves a model of the rows on standard input, and its predictions with some kind of interval.
keep() {
  local name=$1 interval=$2
  shift 2
  regress "$@" -o "$name.json" >/dev/null
  regress predict "$name.json" rows.csv --only --interval "$interval" -o "$name.csv"
}

many | keep smeared prediction fit 'log(y) ~ x + town'
many | keep separated classic fit 'I((floor > 1) * round(y)) ~ x + I(floor == 1)' --family poisson
many | keep selected prediction select 'y ~ poly(x, 1..3) + town' --ridge 0,1
many | keep logistic classic fit 'sold ~ x + town'
many | keep counts classic fit 'round(y) ~ z + town' --family negbin
save forecast-alone select 'y ~ day'
save forward select 'y ~ day + x' 'y ~ day + x + town'
keep trials classic fit 'I(round(floor * x / 4)) ~ z' --trials floor --link probit <rows.csv
keep quantile confidence fit 'y ~ x + town' --quantile 0.8 <rows.csv

# The ten nets of --hidden auto take 2.4 MB. Two are kept, to three decimals, and the file is sealed as docs/model-file.md says.
auto() {
  many | regress fit "$2" --hidden auto -o - | python3 -c '
import hashlib, json, re, sys
def short(v):
    if isinstance(v, dict): return {key: short(part) for key, part in v.items()}
    if isinstance(v, list): return [short(part) for part in v]
    v = round(float(str(v).lstrip("#")), 3)
    return int(v) if v % 1 == 0 else v
def text(model, sort):
    return re.sub(r"\"#(.*?)\"", r"\1", json.dumps(model, separators=(",", ":"), sort_keys=sort, ensure_ascii=False))
model = json.load(sys.stdin, parse_float=lambda spelling: "#" + spelling)
for key in "nets", "embeddings": model["parameters"][key] = short(model["parameters"][key][:2])
model["summary"]["title"] = model["summary"]["title"].replace("of 10", "of 2")
model["checksum"] = ""
model["checksum"] = hashlib.sha256(text(model, True).encode()).hexdigest()
print(text(model, False))' >"$1.json"
  regress predict "$1.json" rows.csv --only --interval prediction -o "$1.csv"
}

auto auto-net 'y ~ x + z + town + C(floor)'
auto auto-net-clamped 'I(y - 8 * x) ~ x + z + town + C(floor)'

# These hold what a design learns, how a file was spelt, other spacings of dates, and the covariance of a large category.
many | awk -F, -v OFS=, 'NR % 9 == 0 { $2 = "" } NR % 11 == 0 { $3 = "" } 1' |
  keep filled prediction fit 'y ~ . - x - sold + scale(x) + cut(x, c(-Inf, 2, Inf))' --missing fill --where 'floor < 30'
awk -F, -v OFS=';' 'NR > 1 { $1 = $1 " kg"; split($3, d, "-"); $3 = d[3] "/" d[2] "/" d[1] - 2000 } { print $1, $3, $7 }' rows.csv |
  tr . , | keep spelt prediction fit 'y ~ x + day' --first-year 1990
awk 'BEGIN { print "day,y"; for (i = 1; i <= 12; i++) printf "2023-%02d-15,%d\n", i, i * i % 7 + i }' | keep monthly prediction fit 'y ~ day'
awk 'BEGIN { print "day,y"; for (i = 1; i <= 31; i++) if (i % 7 % 6) printf "2024-01-%02d,%d\n", i, i * i % 5 + i }' |
  keep weekdays prediction fit 'y ~ day'
many | awk -F, -v OFS=, 'NR > 1 { $4 = NR % 66 + 1; $6 = NR % 5 } 1' | keep clustered prediction fit 'y ~ x + C(floor)' --se cluster:sold

mkdir -p pieces
head -n 21 rows.csv >pieces/first.csv
(head -n 1 rows.csv && tail -n +22 rows.csv) >pieces/rest.csv
regress plan 'y ~ x + town' rows.csv --ridge auto --cv 4 --seed 7 --where 'z < 1.5' -o pieces/plan.json
regress shard pieces/plan.json pieces/first.csv -o pieces/first.json
regress shard pieces/plan.json pieces/rest.csv -o pieces/rest.json
regress merge pieces/first.json pieces/rest.json --json >pieces/merged.json
