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
