# Writes answers.json: what quantreg's exact method finds on the tables that quantiles_test.go makes in the same way.
suppressMessages(library(quantreg))

table <- function(n) {
  seed <- 7
  u <- matrix(vapply(seq_len(6 * n), function(i) (seed <<- (seed * 16807) %% 2147483647) / 2147483647, 0), ncol = 6, byrow = TRUE)
  x <- 1 + 4 * u[, 1]
  level <- floor(4 * u[, 2])
  data.frame(
    x = x, g = paste0("g", level), h = paste0("h", floor(3 * u[, 3])), rare = paste0("r", pmin(floor(1 / u[, 3]), 25)),
    firm = floor(40 * u[, 6]), w = 1 / (0.05 + u[, 5]), t = seq_len(n), step = floor(x), far = (u[, 5] - 0.5) / u[, 6],
    y = 2 + x + level + x * u[, 4], count = level + floor(5 * u[, 4] * u[, 5]), zeros = pmax(0, x * u[, 4] - 2),
    wild = x + (u[, 4] - 0.5) / (u[, 6] * u[, 6]), sorted = seq_len(n)^2 * (1 + u[, 4] / 100)
  )
}

answer <- function(n, formula, tau, weighted = FALSE, se = "", peer = formula) {
  d <- table(n)
  if (!weighted) d$w <- 1
  m <- suppressWarnings(rq(as.formula(peer), tau, d, weights = w))
  x <- model.matrix(m$terms, m$model)
  u <- as.vector(model.response(m$model) - x %*% coef(m))
  own <- list(rows = n, formula = formula, quantile = tau, weighted = weighted, se = se, objective = sum(d$w * u * (tau - (u < 0))))
  if (se == "") return(own)
  s <- suppressWarnings(summary(m, se = if (se == "nid") "nid" else "ker", covariance = TRUE))
  v <- s$cov
  if (se == "cluster:firm") { # Parente and Santos Silva's sandwich, with fixest's small-sample factor
    scores <- rowsum(d$w * (tau - (u < 1e-9)) * x, d$firm)
    v <- s$Hinv %*% crossprod(scores) %*% s$Hinv * nrow(scores) / (nrow(scores) - 1) * (n - 1) / (n - ncol(x))
  }
  slopes <- coef(m)[-1]
  c(own, list(
    terms = colnames(x), estimates = unname(coef(m)), errors = unname(sqrt(diag(v))), aic = AIC(m)[1],
    f = drop(slopes %*% solve(v[-1, -1], slopes)) / length(slopes)
  ))
}

all <- list()
for (n in c(401, 9001)) { # on each side of the rows that are solved at once
  all <- c(all, list(
    answer(n, "y ~ x + g", 0.77, se = "nid"),
    answer(n, "y ~ x + g", 0.31, TRUE, "nid"),
    answer(n, "log(y) ~ x + g", 0.53, se = "ker"),
    answer(n, "y ~ x + g", 0.87, TRUE, "ker"),
    answer(n, "y ~ x + g", 0.61, TRUE, "cluster:firm"),
    answer(n, "y ~ spline(x, 4) * g", 0.9, peer = "y ~ splines::ns(x, 4) * g"),
    answer(n, "y ~ poly(x, 9) + offset(2 * step)", 0.25, peer = "y - 2 * step ~ poly(x, 9)"),
    answer(n, "y ~ 0 + x + far", 0.5),
    answer(n, "y ~ x + I(2 * x) + g", 0.001, peer = "y ~ x + g"),
    answer(n, "y ~ x + rare", 0.95),
    answer(n, "count ~ g + h", 0.5),
    answer(n, "count ~ g * h + step", 0.8, TRUE),
    answer(n, "zeros ~ x + g", 0.7),
    answer(n, "I(pmin(count, 3)^20 + x * (count < 3)) ~ x + h", 0.8),
    answer(n, "I((y - x) * (1 + 1e7 * (step == 2))) ~ x * C(step)", 0.5, peer = "I((y - x) * (1 + 1e7 * (step == 2))) ~ x * factor(step)"),
    answer(n, "wild ~ x + far", 0.99),
    answer(n, "sorted ~ t + x", 0.1)
  ))
}
writeLines(c("[", paste0(sapply(all, jsonlite::toJSON, digits = NA, auto_unbox = TRUE), c(rep(",", length(all) - 1), "")), "]"), "answers.json")
