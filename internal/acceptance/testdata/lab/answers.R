# Writes rows.csv and answers.json: R's answers for known errors, bounds and calibration.
library(quadprog); library(glmnet); library(jsonlite)
set.seed(18)
n <- 40
d <- data.frame(x = round(runif(n, 1, 10), 2), z = round(rnorm(n), 2), g = sample(c("a", "b"), n, TRUE))
d$u <- round(d$z + rnorm(n, sd = 0.5), 2)
d$s <- round(0.1 + 0.05 * d$x, 3)
d$y <- round(1 + 2 * d$x - 0.05 * d$x^2 - 0.5 * d$z + 0.3 * d$u + (d$g == "b") + rnorm(n, sd = d$s), 3)
d$v <- round(5 * d$x / (3 + d$x) + rnorm(n, sd = 0.1), 3)
d$n <- 20
d$k <- rbinom(n, d$n, plogis(2 * log(d$x / 4)))
write.csv(d, "rows.csv", row.names = FALSE, quote = FALSE)
out <- list()

known <- glm(y ~ x + I(x^2) + z + u + g, data = d, weights = 1 / s^2)
table <- summary(known, dispersion = 1)$coefficients
new <- data.frame(x = 3, z = 1, u = 0, g = "b")
at <- predict(known, new, se.fit = TRUE, dispersion = 1)
out$sigma_errors <- table[, 2]
out$sigma_p <- table[, 4]
out$sigma_chi <- c(deviance(known), pchisq(deviance(known), df.residual(known), lower.tail = FALSE))
out$sigma_aic <- -2 * sum(dnorm(d$y, fitted(known), d$s, log = TRUE)) + 2 * 6
out$sigma_test_z <- deviance(update(known, . ~ . - z)) - deviance(known)
out$sigma_interval <- at$fit + c(-1, 1) * qnorm(0.975) * sqrt(at$se.fit^2 + 0.7^2)

X <- model.matrix(known)
I6 <- diag(6)
within <- function(A, b, equal = 0, ridge = 0) {
  scales <- apply(X, 2, function(c) mean((c - mean(c))^2))
  zapsmall(solve.QP(crossprod(X) + ridge * diag(scales), crossprod(X, d$y), A, b, equal)$solution, 12)
}
out$nonnegative <- within(I6[, -1], rep(0, 5))
out$box <- within(cbind(I6[, 1], -I6[, 2], I6[, 4], -I6[, 4]), c(0, -2, -0.2, -0.2), equal = 1)
out$ridge <- within(I6[, -1], rep(0, 5), ridge = 3)
held <- lm(y ~ 0 + I(x^2) + u + I(as.numeric(g == "b")) + offset(2 * x - 0.2 * z), d)
stopifnot(max(abs(coef(held) - out$box[c(3, 5, 6)])) < 1e-9)
out$box_errors <- sqrt(diag(vcov(held)))
out$box_interval <- predict(held, new, interval = "prediction")[2:3]
lasso <- glmnet(X[, -1], d$y, lambda = 2 / n, lower.limits = c(0, -Inf, -0.1, 0, 0), upper.limits = c(1.5, Inf, Inf, Inf, Inf), control = list(thresh = 1e-22))
out$lasso <- as.numeric(coef(lasso))

# invert returns the x at which a curve is y, and those at which the upper and the lower limit of its band are.
invert <- function(band, y) sapply(c(1, 3, 2), function(k) uniroot(function(x) band(x)[k] - y, c(1, 10), tol = 1e-14)$root)
quadratic <- lm(y ~ x + I(x^2) + g, d)
out$solve_quadratic <- invert(function(x) predict(quadratic, data.frame(x, g = "b"), interval = "prediction", weights = 3), 10)
power <- lm(log(y) ~ log(x), d)
out$solve_power <- invert(function(x) exp(predict(power, data.frame(x), interval = "confidence")), 10)
logistic <- glm(cbind(k, n - k) ~ log(x), binomial, d, control = list(epsilon = 1e-15))
out$solve_logistic <- invert(function(x) with(predict(logistic, data.frame(x), se.fit = TRUE), plogis(fit + c(0, -1, 1) * qnorm(0.975) * se.fit)), 0.5)
curve <- nls(v ~ top * x / (half + x), d, list(top = 5, half = 3), nls.control(tol = 1e-7, nDcentral = TRUE))
out$solve_curve <- invert(function(x) {
  b <- coef(curve)
  slopes <- c(x / (b[2] + x), -b[1] * x / (b[2] + x)^2)
  b[1] * x / (b[2] + x) + c(0, -1, 1) * qt(0.975, n - 2) * sqrt(c(slopes %*% vcov(curve) %*% slopes) + sigma(curve)^2)
}, 2.8)
write_json(lapply(out, function(x) unname(as.numeric(x))), "answers.json", digits = NA, pretty = TRUE)
