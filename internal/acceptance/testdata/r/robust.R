# Writes panel.csv and robust.json: Rscript robust.R. It needs fixest, sandwich, lmtest and jsonlite.
library(fixest); library(sandwich); library(lmtest)
set.seed(4)
d <- expand.grid(year = 1:4, firm = 1:70)
d$x <- round(rnorm(nrow(d)) + d$firm / 30, 2)
d$treat <- as.integer(d$firm %% 3 == 0)
d$w <- sample(1:9, nrow(d), TRUE)
d$y <- round(d$x + d$treat + rep(rnorm(70), each = 4) + rnorm(nrow(d)) * exp(d$x / 2), 2)
write.csv(d, "panel.csv", row.names = FALSE, quote = FALSE)

at <- d[c(1, 100, 279), ]
answer <- function(m, V, df) {
  X <- model.matrix(m)[c(1, 100, 279), ]
  b <- coef(m)[-1]
  list(std_errors = unname(sqrt(diag(V))), f = drop(b %*% solve(V[-1, -1], b)) / length(b),
       high = unname(drop(X %*% coef(m) + qt(0.975, df) * sqrt(rowSums((X %*% V) * X)))))
}
plain <- lm(y ~ poly(x, 2, raw = TRUE) + treat + factor(year), d, weights = w)
many <- lm(y ~ x + factor(firm), d)
within <- function(formula, rows) unname(se(feols(formula, rows, cluster = ~firm))["x"])
jsonlite::write_json(digits = NA, auto_unbox = TRUE, path = "robust.json", list(
  cluster = answer(plain, vcovCL(plain, ~firm, type = "HC1"), 69),
  hc3 = answer(plain, vcovHC(plain, "HC3"), plain$df.residual),
  levels = answer(many, vcovHC(many, "HC3"), many$df.residual),
  within = c(within(y ~ x | firm, d), within(y ~ x | firm + year, d)),
  robust_p = coeftest(lm(y ~ x, d), vcovHC(lm(y ~ x, d), "HC3"))[, 4],
  weighted_high = unname(predict(plain, at, interval = "prediction", weights = at$w)[, 3]),
  typical_high = unname(predict(plain, at, interval = "prediction", weights = exp(mean(log(d$w))))[, 3])
))
