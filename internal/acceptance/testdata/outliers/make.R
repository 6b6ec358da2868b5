# Writes rows.csv and expected.json. Both iterations are run to their end, since by default rlm stops at four digits.
suppressMessages({library(MASS); library(robustbase); library(sandwich); library(jsonlite)})
set.seed(1)
n <- 120
d <- data.frame(x = rnorm(n), z = rnorm(n), w = runif(n, 0.3, 4), t = runif(n, 0, 5), firm = sample(20, n, TRUE))
d$g <- sample(rep(c("a", "b", "c", "rare"), c(45, 40, 30, 5)))
d$y <- 1 + 2 * d$x - d$z + 3 * (d$g == "b") + rnorm(n)
d$decay <- 4 * exp(-0.8 * d$t) + 1 + rnorm(n, sd = 0.1)
bad <- which(d$g != "rare")[1:12]
d$y[bad] <- d$y[bad] + 15
d$decay[bad] <- d$decay[bad] + 3
d$x[bad[1:4]] <- d$x[bad[1:4]] - 9
d[sapply(d, is.double)] <- round(d[sapply(d, is.double)], 4)
write.csv(d, "rows.csv", row.names = FALSE, quote = FALSE)

huber <- function(...) rlm(..., maxit = 5000, acc = 1e-14)
control <- lmrob.control(nResample = 5000, refine.tol = 1e-12, rel.tol = 1e-12, scale.tol = 1e-14, k.max = 5000, max.it = 5000)
case <- function(file, formula, loss, estimates, errors, scale, lost, ...) {
  list(file = file, formula = formula, loss = loss, estimates = I(unname(estimates)), errors = I(unname(errors)), scale = scale,
       lost = I(unname(which(lost))), ...)
}
both <- function(file, formula, weights = "") {
  rows <- read.csv(if (file == "rows.csv") file else file.path(Sys.getenv("REGRESS_REFERENCE_DATA"), file))
  own <- if (weights == "") rep(1, nrow(rows)) else rows[[weights]]
  f <- as.formula(formula)
  h <- huber(model.matrix(f, rows), model.response(model.frame(f, rows)), weights = own)
  m <- lmrob(f, rows, weights = own, control = control)
  list(case(file, formula, "huber", coef(h), coef(summary(h))[, 2], h$s, psi.huber(h$wresid / h$s) < 0.3, weights = weights),
       case(file, formula, "mm", coef(m), coef(summary(m))[, 2], m$scale, m$rweights < 0.001, weights = weights,
            r_squared = if (weights == "") summary(m)$r.squared else 0))
}

h <- rlm(y ~ x + z, d, maxit = 5000, acc = 1e-14)
sandwiched <- function(se, covariance) case("rows.csv", "y ~ x + z", "huber", coef(h), sqrt(diag(covariance)), h$s, h$w < 0.3, se = se)

# A ridge on standardised columns, by plain reweighting.
x <- cbind(1, d$x, d$z)
penalty <- diag(30 * colMeans(scale(x, scale = FALSE)^2))
w <- rep(1, n)
for (step in 1:2000) {
  b <- drop(solve(crossprod(x, w * x) + penalty, crossprod(x, w * d$y)))
  s <- median(abs(d$y - x %*% b)) / 0.6745
  w <- drop(pmin(1, 1.345 * s / abs(d$y - x %*% b)))
}

# A curve's errors are those of rlm on its derivatives.
curve <- nlrob(decay ~ A * exp(-k * t) + c, d, start = list(A = 4, k = 1, c = 1), maxit = 500, tol = 1e-12,
               control = nls.control(tol = 1e-9, warnOnly = TRUE))
slopes <- with(c(d, as.list(coef(curve))), cbind(exp(-k * t), -A * t * exp(-k * t), 1))
tangent <- huber(slopes, as.vector(resid(curve)))

cases <- c(
  both("rows.csv", "y ~ x + z"), both("rows.csv", "y ~ x + z + g", "w"), both("rows.csv", "y ~ 0 + x + I(z^2)"),
  both("models/phones.csv", "calls ~ year"), both("models/stars_cyg.csv", "log_light ~ log_Te"), both("models/hbk.csv", "Y ~ ."),
  both("models/hills.csv", "time ~ dist + climb"), both("models/animals.csv", "log(brain) ~ log(body)"),
  list(sandwiched("hc1", sandwich(h, adjust = TRUE)), sandwiched("cluster:firm", vcovCL(h, d$firm, type = "HC1")),
       case("rows.csv", "y ~ x + z", "huber", b, numeric(), s, w < 0.3, ridge = 30),
       case("rows.csv", "decay ~ exp_decay(t)", "huber", coef(curve), coef(summary(tangent))[, 2], curve$Scale, curve$rweights < 0.3)))
writeLines(c("[", paste0(sapply(cases, toJSON, auto_unbox = TRUE, digits = 12), c(rep(",", length(cases) - 1), "")), "]"), "expected.json")
