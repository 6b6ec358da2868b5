# Prints the answers in TestReweightedFitsALogisticRegression, which draws the same rows.
state <- 1
draw <- function() {
  state <<- (state * 16807) %% 2147483647
  state / 2147483647
}
u <- matrix(replicate(5 * 70000, draw()), ncol = 5, byrow = TRUE)
x <- 20 + 4 * u[, 1]
z <- u[, 2] - 0.5
g <- floor(3 * u[, 3])
w <- 1 + floor(3 * u[, 4])
y <- as.numeric(u[, 5] < plogis(x - 22 - 2 * z + g / 2))
fit <- glm(y ~ x + z + factor(g), binomial, weights = w, control = list(epsilon = 1e-14))
cat(sprintf("%.15g,", coef(fit)), "\n")
cat(sprintf("%.15g", deviance(fit)), "\n")
