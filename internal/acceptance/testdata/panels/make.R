# Writes the seeded tables in this folder, and what fixest and sandwich make of them: Rscript make.R
library(fixest)
setFixest_notes(FALSE)
set.seed(16)

shuffled <- function(d) d[sample(nrow(d)), ]
save <- function(d, file) {
  d[] <- lapply(d, function(column) if (is.double(column) && is.numeric(column)) round(column, 4) else column)
  write.csv(d, file, row.names = FALSE, quote = FALSE)
}

# Firms within states, over years, with gaps. Some firms have one row, and one year has only such a firm and one other.
firms <- expand.grid(year = 2001:2012, id = 1:70)
firms <- firms[runif(nrow(firms)) < ifelse(firms$id > 60, 0.1, 0.7), ]
firms <- rbind(firms, data.frame(year = 2013, id = c(1, 71)))
firms <- within(firms, {
  n <- length(id)
  own <- rnorm(71)[id]
  shock <- rnorm(13)[year - 2000]
  firm <- sprintf("f%02d", id)
  state <- id %% 9 + 1
  size <- own + 3
  event <- sample(c(2004:2009, Inf), 71, replace = TRUE, prob = c(rep(1, 6), 3))[id]
  rel <- ifelse(is.finite(event), pmax(pmin(year - event, 3), -3), -1)
  x <- rnorm(n) + own + shock
  v <- 50 + 5 * rnorm(n) + own
  z1 <- rnorm(n)
  z2 <- rnorm(n) + own
  noise <- as.numeric(stats::filter(rnorm(n), 0.5, "recursive")) * (1 + abs(x) / 2)
  price <- z1 + 0.5 * z2 + 0.3 * noise + rnorm(n) + own
  ads <- z1 - z2 + rnorm(n)
  w <- rexp(n) + 0.1
  y <- 2 * x - 0.1 * v - price + (rel >= 0) + 3 * own + shock + noise
  rm(n, own, shock, event, noise)
})
firms$id <- NULL
save(shuffled(firms), "firms.csv")

# Workers who seldom move, among three regions of firms that no one moves between.
movers <- do.call(rbind, lapply(1:220, function(worker) {
  year <- sort(sample(1:6, sample(1:5, 1)))
  steps <- cumsum(sample(c(-1, 0, 1), length(year), replace = TRUE, prob = c(1, 5, 1)))
  data.frame(worker, year, region = worker %% 3, firm = 100 * (worker %% 3) + (sample(30, 1) + steps) %% 30)
}))
movers <- within(movers, {
  x <- rnorm(length(year)) + sin(firm)
  w <- rexp(length(year)) + 0.1
  y <- x + rnorm(220)[worker] + cos(firm) + year / 3 + rnorm(length(year))
})
save(shuffled(movers), "movers.csv")

# A daily series with related errors, out of order.
related <- function(rho) as.numeric(stats::filter(rnorm(300), rho, "recursive"))
series <- data.frame(date = as.Date("2020-01-01") + 0:299, x = 20 + related(0.8), z = related(0.5), g = sample(letters[1:4], 300, TRUE))
series <- within(series, {
  w <- rexp(300) + 0.1
  noise <- related(0.7)
  price <- z + 0.5 * noise + rnorm(300)
  y <- x - price + (g == "b") + noise
  rm(noise)
})
save(shuffled(series), "series.csv")

# Ours names a level rel[2], and an instrumented column as it is.
ours <- function(names) sub("^fit_", "", sub("^rel::(.*)", "rel[\\1]", sub("^g([b-d])$", "g[\\1]", gsub("I\\(|(?<=2)\\)+", "", names, perl = TRUE))))
rows <- function(table) data.frame(term = ours(rownames(table)), estimate = table[, 1], std_error = table[, 2], p = table[, 4], row.names = NULL)

by_fixest <- function(file, formula, se = "classic", weights = "", theirs = formula, vcov = NULL) {
  d <- read.csv(file)
  weight <- if (weights != "") d[[weights]] else rep(1, nrow(d))
  if (is.null(vcov)) {
    vcov <- switch(se, classic = "iid", hc1 = "hetero", as.formula(gsub(",", "+", sub("cluster:", "~", se))))
  }
  m <- suppressWarnings(feols(as.formula(theirs), d, weights = weight, vcov = vcov, fixef.tol = 1e-11, fixef.iter = 1e6))
  case <- list(file = file, formula = formula, se = se, weights = weights, rows = nobs(m), coefficients = rows(coeftable(m)))
  if (isTRUE(m$is_iv)) {
    case$first_stage_f <- I(unname(sapply(m$iv_first_stage, function(first) {
      wald(summary(first, vcov = vcov), "^z[12]?$", print = FALSE)$stat
    })))
  } else if (!is.null(m$fixef_vars)) {
    case <- c(case, r_squared = unname(r2(m, "r2")), adj_r_squared = unname(r2(m, "ar2")), within_r_squared = unname(r2(m, "wr2")))
  }
  case
}

by_sandwich <- function(formula, lags = NULL, weights = "") {
  d <- read.csv("series.csv")
  d$weight <- if (weights != "") d[[weights]] else 1
  m <- lm(as.formula(formula), d, weights = weight)
  errors <- sqrt(diag(sandwich::NeweyWest(m, lag = lags, order.by = as.Date(d$date), prewhite = FALSE, adjust = TRUE)))
  table <- cbind(coef(m), errors, NA, 2 * pt(-abs(coef(m) / errors), df.residual(m)))
  list(file = "series.csv", formula = formula, se = paste(c("hac", lags), collapse = ":"), weights = weights, rows = nobs(m), coefficients = rows(table))
}

cases <- list()
add <- function(case) cases[[length(cases) + 1]] <<- case
for (weights in c("", "w")) {
  for (se in c("classic", "hc1", "cluster:firm", "cluster:state", "cluster:firm,year", "cluster:state,year")) {
    for (formula in c("y ~ x + v", "y ~ x + v | firm", "y ~ x + v | firm + year", "y ~ x | price ~ z1 + z2", "y ~ x | firm + year | price ~ z1 + z2")) {
      add(by_fixest("firms.csv", formula, se, weights))
    }
  }
  for (se in c("classic", "cluster:worker", "cluster:firm", "cluster:region", "cluster:worker,firm")) {
    add(by_fixest("movers.csv", "y ~ x | worker + firm + year", se, weights))
  }
  add(by_fixest("firms.csv", "y ~ x + v | firm + year", "hac:2", weights, vcov = NW(2) ~ firm + year))
  add(by_sandwich("y ~ x + price", weights = weights))
  add(by_sandwich("y ~ x + price + g", 5, weights))
}
for (se in c("classic", "cluster:state", "cluster:firm,year")) {
  add(by_fixest("firms.csv", "y ~ x | firm + state:year", se, theirs = "y ~ x | firm + state^year"))
  add(by_fixest("firms.csv", "y ~ x + C(rel, ref=-1) | firm + year", se, theirs = "y ~ x + i(rel, ref = -1) | firm + year"))
  add(by_fixest("firms.csv", "y ~ x * v + I(v^2) | firm + year", se))
  add(by_fixest("firms.csv", "y ~ 1 | firm | price + ads ~ z1 + z2", se))
}
add(by_fixest("firms.csv", "y ~ x + C(rel, ref=-1) | firm", "cluster:state,year", theirs = "y ~ x + i(rel, ref = -1) | firm"))
add(by_fixest("firms.csv", "y ~ x + size | firm + year", "cluster:firm"))
add(by_fixest("firms.csv", "y ~ x | firm + state", "cluster:state"))
add(by_fixest("firms.csv", "y ~ 0 + x | price ~ z1 + z2", "hc1"))
add(by_fixest("firms.csv", "y ~ x | firm + year", "hac", vcov = NW ~ firm + year))
add(by_fixest("firms.csv", "y ~ x + v", "hac:3,time=year,unit=firm", vcov = NW(3) ~ firm + year))
add(by_fixest("firms.csv", "y ~ x | firm | price ~ z1", "hac:1", vcov = NW(1) ~ firm + year))
add(by_sandwich("y ~ x + I(x^2) + g"))
add(by_sandwich("y ~ 0 + x + price"))
add(by_sandwich("y ~ x", 0))
writeLines(c("[", paste(sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(13)), collapse = ",\n"), "]"), "expected.json")
