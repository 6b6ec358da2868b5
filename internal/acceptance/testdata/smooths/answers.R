# Writes rows.csv, and what lme4, lmerTest and mgcv make of it in answers.json. Run it in this folder.
library(lmerTest)
library(mgcv)
set.seed(20)
n <- 400
d <- data.frame(x = runif(n), z = runif(n), skew = rlnorm(n), w = runif(n, 0.5, 2))
d$school <- sample(70, n, TRUE, prob = 1:70)
d$class <- sample(3, n, TRUE)
d$rater <- sample(letters[1:9], n, TRUE)
d$y <- 3 + 2 * d$x + rnorm(70)[d$school] + rnorm(210, 0, 0.7)[3 * d$school - d$class + 1] +
  rnorm(9, 0, 0.5)[factor(d$rater)] + rnorm(n) / sqrt(d$w)
d$count <- rpois(n, exp(1 + sin(6 * d$x) + 0.5 * d$z))
noises <- paste0("e", 1:8)
d[noises] <- rnorm(8 * n)
d[] <- lapply(d, function(column) if (is.double(column)) round(column, 3) else column)
write.csv(d, "rows.csv", row.names = FALSE, quote = FALSE)

mixed <- function(formula, weights = "") {
  d$prior <- if (weights == "") 1 else d[[weights]]
  tight <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
  fit <- lmer(as.formula(formula), d, weights = prior, control = tight)
  list(
    formula = formula, weights = weights, estimates = I(unname(fixef(fit))), errors = I(unname(coef(summary(fit))[, 2])),
    df = I(unname(coef(summary(fit))[, "df"])), denominators = I(anova(fit)$DenDF),
    sds = sort(as.data.frame(VarCorr(fit))$sdcor), fitted = unname(head(fitted(fit), 5))
  )
}

# The error is the RMSE against the truth, over the eight noises. A curve has the better of two sizes.
recovery <- function(term, truth, sd) {
  mean <- eval(parse(text = truth), d)
  error <- function(term) {
    misses <- sapply(noises, function(e) {
      d$y <- mean + sd * d[[e]]
      fitted(gam(as.formula(paste("y ~", term)), data = d, method = "REML")) - mean
    })
    sqrt(mean(misses^2))
  }
  own <- if (grepl(",", term)) error(term) else min(error(term), error(sub(")", ", k = 25)", term, fixed = TRUE)))
  list(term = term, truth = truth, sd = sd, error = own)
}

counts <- gam(count ~ z + s(x), poisson, d, method = "REML")
answers <- list(
  mixed = list(
    mixed("y ~ x + (1 | school)"), mixed("y ~ x + (1 | rater)", "w"), mixed("y ~ x + (1 | school) + (1 | rater)"),
    mixed("y ~ x + z + (1 | school/class) + (1 | rater)", "w"), mixed("y ~ 0 + x + (1 | school:class)"),
    mixed("y ~ x + factor(school %% 3) + (1 | school) + (1 | rater)")
  ),
  recoveries = list(
    recovery("s(x)", "sin(6 * x)", 0.5), recovery("s(x)", "exp(2 * x)", 1), recovery("s(x)", "sin(30 * x)", 0.5),
    recovery("s(x)", "4 * abs(x - 0.4)", 0.3), recovery("s(skew)", "log(skew)", 0.5), recovery("s(skew)", "sin(skew)", 0.5),
    recovery("s(x, z)", "sin(6 * x) * cos(5 * z)", 0.4), recovery("s(x, z)", "sin(4 * (x + z))", 0.4)
  ),
  counts = list(slope = coef(counts)[["z"]], error = summary(counts)$se[["z"]], deviance = deviance(counts))
)
jsonlite::write_json(answers, "answers.json", digits = 10, auto_unbox = TRUE, pretty = TRUE)
