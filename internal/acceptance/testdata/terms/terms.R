# Writes terms.csv, a seeded table with gaps, and terms.json, R's fits of it. Run: Rscript terms.R
library(splines)
set.seed(15)
n <- 160
d <- data.frame(
  firm = sample(c("A", "B", "C"), n, TRUE),
  arm = sample(c("Control", "Dose 1", "Active"), n, TRUE, c(0.5, 0.3, 0.2)),
  d = as.POSIXct("1968-11-03", tz = "UTC") + 3600 * sample(35000, n),
  age = sample(5:80, n, TRUE), x = round(rnorm(n, 2, 3), 2), z = round(rexp(n), 2),
  rel = sample(-2:2, n, TRUE), w = round(runif(n, 0.5, 2), 1)
)
d$y <- round(exp(1 + 0.02 * d$age + 0.1 * d$x + 0.3 * (d$arm == "Active") + rnorm(n, 0, 0.3)), 3)
for (column in c("x", "z", "arm", "y")) d[sample(n, 9), column] <- NA
write.csv(transform(d, d = format(d, "%Y-%m-%d %H:%M")), "terms.csv", row.names = FALSE, na = "", quote = FALSE)

part <- function(format) as.numeric(format(d$d, format))
back <- function(v, k) c(rep(NA, k), head(v, -k))
within <- function(v, k) ave(v, d$firm, FUN = function(own) back(own, k))
filled <- function(v) ifelse(is.na(v), median(v[!is.na(d$y)], na.rm = TRUE), v)
arms <- factor(ifelse(is.na(d$arm), "(missing)", d$arm), c("Active", "Control", "Dose 1", "(missing)"))

case <- function(formula, model, where = "", missing = "") {
  s <- summary(model)
  list(formula = formula, where = where, missing = missing, rows = nobs(model), estimates = I(unname(coef(model))),
       errors = I(unname(s$coefficients[, 2])), r_squared = s$r.squared, fitted = unname(fitted(model))[1:5])
}
cases <- list(
  case('y ~ x', lm(y ~ x, d, age >= 30 & arm == "Control"), 'age >= 30 & arm == "Control"'),
  case('y ~ x + arm', lm(y ~ x + arm, d, !(arm %in% "Dose 1") | z > 2), '!(arm %in% c("Dose 1")) | z > 2'),
  case('y ~ age', lm(y ~ age, d, is.na(x) | firm != "A"), "is.na(x) | firm != 'A'"),
  case('y ~ age', lm(y ~ age, d, d > as.POSIXct("1970-06-01", tz = "UTC") & rel %in% -1:1), 'd > "1970-06-01" & rel %in% -1:1'),
  case('y ~ age', lm(y ~ age, d, part("%u") >= 6 | part("%m") == 12), 'weekday(d) >= 6 | month(d) == "December"'),
  case('y ~ age', lm(y ~ age, d, age %% 3 != 0), 'age %% 3 != 0'),
  case('y ~ I(age > 40) + (x <= 2) + I(arm == "Active")', lm(y ~ I(age > 40) + I(x <= 2) + I(arm == "Active"), d)),
  case('y ~ ifelse(x > 0, log(x), 0) + pmin(age, 50) + pmax(z, 1, x)',
       lm(y ~ ifelse(x > 0, log(abs(x)), 0) + pmin(age, 50) + pmax(z, 1, x), d)),
  case('y ~ atan(x) + round(x) + floor(z) + round(z, 1) + round(age / 2) + ceiling(x / 3)',
       lm(y ~ atan(x) + round(x) + floor(z) + round(z, 1) + round(age / 2) + ceiling(x / 3), d)),
  case('y ~ ifelse(is.na(x), 0, x) + is.na(x) + is.na(arm)', lm(y ~ ifelse(is.na(x), 0, x) + is.na(x) + is.na(arm), d)),
  case('y ~ ifelse(firm == "A", z, 0) + I(x > 3 & age > 50)', lm(y ~ ifelse(firm == "A", z, 0) + I(x > 3 & age > 50), d)),
  case('y ~ C(arm, ref="Control") * x', lm(y ~ relevel(factor(arm), "Control") * x, d)),
  case('y ~ relevel(factor(firm), "C") + C(rel, ref=-1)', lm(y ~ relevel(factor(firm), "C") + relevel(factor(rel), "-1"), d)),
  case('y ~ C(floor(age / 20)) + ifelse(x > 2, "high", "low")', lm(y ~ factor(floor(age / 20)) + ifelse(x > 2, "high", "low"), d)),
  case('y ~ cut(age, c(0, 18, 65, 120))', lm(y ~ cut(age, c(0, 18, 65, 120)), d)),
  case('y ~ cut(age, c(10, 40, 70)):x', lm(y ~ cut(age, c(10, 40, 70)):x, d)),
  case('y ~ cut(rel, c(-2, 0, 2), include.lowest=TRUE)', lm(y ~ cut(rel, c(-2, 0, 2), include.lowest = TRUE), d)),
  case('y ~ cut(rel, breaks=c(-Inf, 0, 1, 2), right=FALSE)', lm(y ~ cut(rel, breaks = c(-Inf, 0, 1, 2), right = FALSE), d)),
  case('y ~ cut(x, 3)', lm(y ~ cut(x, 3), d)),
  case('y ~ center(age) * scale(x)', lm(y ~ scale(age, scale = FALSE) * scale(x), d)),
  case('y ~ scale(center(z)^2)', lm(y ~ scale(scale(z, scale = FALSE)^2), d)),
  case('y ~ spline(age, knots=c(20, 40))', lm(y ~ ns(age, knots = c(20, 40)), d[!is.na(d$y), ])),
  case('y ~ year(d) + month(d) + weekday(d)', lm(y ~ part("%Y") + factor(part("%m")) + factor(part("%u")), d)),
  case('y ~ hour(d) + C(year(d), ref=1970)', lm(y ~ factor(part("%H")) + relevel(factor(part("%Y")), "1970"), d)),
  case('y ~ lag(y, 1) + lag(log(age), 3)', lm(y ~ back(y, 1) + back(log(age), 3), d)),
  case('y ~ lag(x, 2, by=firm) + lag(arm)', lm(y ~ within(x, 2) + back(arm, 1), d, age > 20), 'age > 20'),
  case('y ~ age', lm(y ~ age, d, within(x, 1) > 1), 'lag(x, 1, by=firm) > 1'),
  case('y ~ x + offset(log(w)) + offset(age / 10)', lm(y ~ x + offset(log(w)) + offset(age / 10), d)),
  case('y ~ x * age + log1p(z) + arm', missing = "fill",
       lm(terms(y ~ filled(x) + age + log1p(filled(z)) + arms + filled(x):age + is.na(x) + is.na(z), keep.order = TRUE), d))
)
writeLines(paste0("[\n", paste(sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = 15), collapse = ",\n"), "\n]"), "terms.json")
