# Writes the seeded tables, and what R says of them: Rscript answers.R
suppressMessages({library(car); library(marginaleffects); library(sandwich); library(splines); library(jsonlite)})
options(marginaleffects_safe = FALSE)
set.seed(15)

n <- 300
d <- data.frame(
  x = round(rgamma(n, 3) + 0.2, 3), z = round(rnorm(n), 3), year = sample(1990:2020, n, TRUE), age = sample(18:70, n, TRUE),
  g = sample(c("a", "b", "c", "d"), n, TRUE, c(5, 3, 2, 1)), h = sample(c("p", "q", "r"), n, TRUE, c(1, 4, 2)),
  t = rbinom(n, 1, 0.3), k = sample(1:5, n, TRUE), firm = sample(sprintf("f%02d", 1:40), n, TRUE), w = round(runif(n, 0.3, 3), 2))
d$e <- ifelse(d$g == "c" & d$h == "r", "q", d$h) # with g, it has an empty cell
d$u <- d$x + 2 * d$z
d$y <- round(with(d, 20 + log(x) * (1 + (g == "b")) + z * t + (h == "q") + 0.3 * (g == "c") + (year - 2005)^3 / 3000 + 0.2 * k +
  0.5 * (age > 40) + rnorm(n) * (0.5 + x / 4)), 3)
write.csv(d, "cells.csv", row.names = FALSE, quote = FALSE)

# The levels of s and m make a block, and those of m are too many to test directly.
n <- 2400
l <- data.frame(
  x = round(rnorm(n), 2), h = sample(c("p", "q", "r"), n, TRUE), s = sample(sprintf("s%02d", 1:70), n, TRUE, 30:99),
  m = sample(c(rep(sprintf("m%03d", 1:520), 3), sample(sprintf("m%03d", 1:520), n - 1560, TRUE))),
  few = sample(1:90, n, TRUE), many = sample(1:900, n, TRUE), w = sample(1:4, n, TRUE))
l$y <- round(with(l, 9 + x + 0.3 * (h == "q") + 0.2 * (s > "s40") + 0.1 * sin(few) + rnorm(n) * (0.6 + abs(x) / 3)), 2)
write.csv(l, "levels.csv", row.names = FALSE, quote = FALSE)

tables <- lapply(list(cells.csv = "cells.csv", levels.csv = "levels.csv"), read.csv, stringsAsFactors = TRUE)

# R's spelling. Centring the year in poly() changes no test, and keeps R's digits.
in_r <- function(formula) {
  formula <- gsub("spline(", "ns(", gsub("C(", "factor(", formula, fixed = TRUE), fixed = TRUE)
  as.formula(gsub("poly\\(([xz]), (\\d)\\)", "poly(\\1, \\2, raw = TRUE)", formula))
}
fit <- function(formula, data, weights) do.call(lm, list(in_r(formula), data = data, weights = if (weights != "") data[[weights]]))

# marginaleffects leaves a transformed response as it is, so this class undoes the transform.
registerS3method("get_predict", "undone", function(model, ...) {
  predicted <- NextMethod()
  predicted$estimate <- model$undo(predicted$estimate)
  predicted
}, asNamespace("marginaleffects"))

rows <- function(statistic, df, p, estimate = NA, std_error = NA) data.frame(statistic, df, p, estimate, std_error)

# Each hypothesis is named by its spelling in regress. Each effect is the column, with "pairs" or "weighted" after it.
case <- function(formula, se = "", weights = "", table = "cells.csv", hypotheses = list(), smaller = c(), effects = c()) {
  message(formula, " ", se, " ", weights)
  data <- tables[[table]]
  m <- fit(formula, data, weights)
  df <- df.residual(m)
  V <- vcov(m, complete = FALSE)
  if (se == "hc3") V <- vcovHC(m, "HC3")
  if (startsWith(se, "cluster:")) {
    clusters <- data[[sub("cluster:", "", se)]]
    V <- vcovCL(m, clusters, type = "HC1")
    df <- length(unique(clusters)) - 1
  }
  tail <- function(f, q) pf(f, q, df, lower.tail = FALSE)
  a <- suppressMessages(if (se == "") Anova(m) else Anova(m, vcov. = V))
  a <- a[rownames(a) != "Residuals", ]
  f <- a[[grep("^F", names(a))]]
  out <- list(table = table, formula = formula, se = se, weights = weights, terms = rows(f, a$Df, tail(f, a$Df)))
  for (name in names(hypotheses)) {
    h <- linearHypothesis(m, hypotheses[[name]], vcov. = V, singular.ok = TRUE)
    one <- h$Df[2] == 1
    out$hypotheses[[name]] <- rows(h$F[2], h$Df[2], tail(h$F[2], h$Df[2]),
      if (one) c(attr(h, "value")) else NA, if (one) sqrt(c(attr(h, "vcov"))) else NA)
  }
  for (small in smaller) {
    s <- fit(small, data, weights)
    if (se == "") {
      h <- anova(s, m)
    } else {
      h <- linearHypothesis(m, diag(length(coef(m)))[!names(coef(m)) %in% names(coef(s)), , drop = FALSE], vcov. = V)
    }
    out$smaller[[small]] <- rows(h$F[2], h$Df[2], tail(h$F[2], h$Df[2]))
  }
  m$undo <- switch(sub("[ (].*", "", formula), log = exp, sqrt = function(v) v^2)
  if (!is.null(m$undo)) class(m) <- c("undone", class(m))
  for (effect in effects) {
    of <- sub(" .*", "", effect)
    ask <- function(f, step, ...) f(m, newdata = data[if (table == "cells.csv") TRUE else data$few <= 3, ], vcov = V, df = df,
      wts = if (grepl("weighted", effect)) "w" else FALSE, numderiv = list("fdcenter", eps = if (is.null(m$undo)) 1 else step), ...)
    # The default forward differences keep five digits or so. Central ones at two steps, extrapolated, keep nine.
    refined <- function(at, adjustment = "none") {
      r <- at(1e-4)
      if (!is.null(m$undo)) {
        wide <- at(2e-3)
        r <- at(1e-3)
        for (key in c("estimate", "std.error")) r[[key]] <- (4 * r[[key]] - wide[[key]]) / 3
      }
      reach <- qt(0.975, df) * r$std.error
      p <- p.adjust(2 * pt(-abs(r$estimate / r$std.error), df), adjustment)
      data.frame(estimate = r$estimate, std_error = r$std.error, p, low = r$estimate - reach, high = r$estimate + reach)
    }
    if (is.factor(data[[of]]) || of %in% c("t", "k")) {
      pairs <- grepl("pairs", effect)
      means <- refined(function(step) {
        r <- ask(avg_predictions, step, variables = setNames(list(sort(unique(data[[of]]))), of))
        as.data.frame(r)[order(r[[of]]), ]
      })
      differences <- refined(function(step) {
        r <- ask(avg_comparisons, step, variables = if (pairs) setNames(list("pairwise"), of) else of)
        as.data.frame(r)[order(sub(".* - ", "", r$contrast), r$contrast), ]
      }, if (pairs) "holm" else "none")
      out$effects[[effect]] <- list(means = means[-3], effects = differences)
    } else {
      out$effects[[effect]] <- list(effects = refined(function(step) as.data.frame(ask(avg_slopes, step, variables = of, eps = step))))
    }
  }
  out
}

cases <- list()
for (se in c("", "hc3", "cluster:firm")) for (weights in c("", "w")) cases <- c(cases, list(
  case("y ~ g * h + log(x) * g + z * t", se, weights,
    hypotheses = list("g[b] = g[c]" = "gb = gc", "log(x) + 2 * z = 1" = "log(x) + 2 * z = 1", "(Intercept) = 20" = "(Intercept) = 20",
      "z:t = 1, g[b]:h[q] = g[d]" = c("z:t = 1", "gb:hq = gd")),
    smaller = c("y ~ g + h + z"), effects = c("g pairs", "h weighted", "t", "x", "z weighted")),
  case("log(y) ~ spline(x, 4) + poly(z, 2) * h + g + C(k)", se, weights, effects = c("g pairs", "h", "k", "x", "z"))))
cases <- c(cases, list(
  case("y ~ g * h * z", smaller = c("y ~ 1", "y ~ g:h", "y ~ 0 + g + z", "y ~ I(g == 'b') + z")),
  case("y ~ 0 + g + h + x", smaller = c("y ~ g", "y ~ 0 + x"), effects = c("g", "h")),
  case("y ~ 0 + x * z", "hc3", effects = "x"),
  case("y ~ g + g:x", smaller = "y ~ x", effects = c("g", "x")),
  case("y ~ poly(year, 3) * h + I(age > 40)", smaller = c("y ~ year + h"), effects = c("year", "h")),
  case("y ~ x + I(x^2) + I(x^3) + z", "hc3", hypotheses = list("x^2 = 0, x^3 = 0" = c("I(x^2) = 0", "I(x^3) = 0"))),
  case("y ~ spline(x, 4) + z + C(k)", weights = "w", smaller = c("y ~ x", "y ~ I(x + z) + k", "y ~ poly(k, 2)")),
  case("sqrt(y) ~ g + x * z", effects = c("g", "x")),
  case("y ~ g * e + x", hypotheses = list("g[b] = x" = "gb = x"), smaller = c("y ~ g + e + x"), effects = "x"),
  case("y ~ x + z + u + g", weights = "w", smaller = c("y ~ u", "y ~ x + z + u")),
  case("y ~ x * g + z + u")))
for (se in c("", "hc3", "cluster:few", "cluster:many")) cases <- c(cases, list(
  case("y ~ x * h + s", se, "w", "levels.csv", list("s[s02] + s[s03] = 2 * s[s70]" = "ss02 + ss03 = 2 * ss70"), "y ~ x", c("s", "h"))))
for (se in c("", "hc3", "cluster:many")) cases <- c(cases, list(case("y ~ x + h + m", se, "", "levels.csv", smaller = "y ~ h")))
writeLines(paste0("[\n", paste(sapply(cases, toJSON, digits = I(13), auto_unbox = TRUE, na = "null"), collapse = ",\n"), "\n]"), "answers.json")
