# Writes rows.csv, and in expected.json what glm, MASS, sandwich, car, marginaleffects and fixest make of it. Run it in this folder.
suppressMessages({library(MASS); library(sandwich); library(car); library(marginaleffects); library(fixest); library(jsonlite)})
set.seed(17)
n <- 400
d <- data.frame(x = round(rnorm(n), 3), z = round(runif(n, 10, 30), 2), g = sample(c("a", "b", "c"), n, TRUE),
                firm = sprintf("f%02d", sample(40, n, TRUE)), year = sample(2001:2008, n, TRUE),
                w = round(runif(n, 0.5, 3), 2), exposure = round(runif(n, 0.2, 4), 2), trials = sample(12, n, TRUE))
eta <- 0.5 * d$x - 0.03 * (d$z - 20) + 0.4 * (d$g == "b") + rnorm(40, sd = 0.3)[factor(d$firm)]
d$yes <- rbinom(n, 1, plogis(eta))
d$answer <- c("no", "yes")[d$yes + 1]
d$rare <- rbinom(n, 1, 0.15 * exp(eta / 2))
d$events <- rbinom(n, d$trials, plogis(eta - 0.5))
d$count <- rpois(n, d$exposure * exp(eta))
d$many <- rpois(n, 12 + 4 * eta)
d$spread <- rnbinom(n, size = 1.5, mu = 2 * d$exposure * exp(eta))
d$amount <- signif(rgamma(n, 3, 3 / (100 * exp(eta / 3))), 5)
d$claims <- signif(rgamma(n, 2 * rpois(n, exp(eta))) * 50, 5)
write.csv(d, "rows.csv", row.names = FALSE, quote = FALSE)

tweedie <- function(p) {
  f <- quasi(link = "log", variance = "mu")
  f$variance <- function(mu) mu^p
  f$dev.resids <- function(y, mu, wt) 2 * wt * (ifelse(y > 0, y^(2 - p), 0) / ((1 - p) * (2 - p)) - y * mu^(1 - p) / (1 - p) + mu^(2 - p) / (2 - p))
  f
}
ours <- function(names) gsub("g([abc])", "g[\\1]", names)
tight <- glm.control(epsilon = 1e-15, maxit = 200)

case <- function(formula, family, link = "", weights = "", trials = "") {
  text <- if (trials != "") sub("^\\w+", "cbind(events, trials - events)", formula) else sub("^answer", "yes", formula)
  d$prior <- if (weights == "") 1 else d[[weights]]
  used <- if (link != "") link else if (family == "binomial") "logit" else "log"
  peer <- switch(family, binomial = binomial(used), poisson = poisson(used), gamma = Gamma(used), negbin = NULL, tweedie(as.numeric(sub(".*:", "", family))))
  refit <- function(start) suppressWarnings(if (family == "negbin") do.call(glm.nb, list(as.formula(text), d, d$prior, start = start, control = tight))
    else do.call(glm, list(as.formula(text), peer, d, d$prior, start = start, control = tight)))
  flat <- function() c(make.link(used)$linkfun(mean(d[[all.vars(as.formula(text))[1]]])), rep(0, ncol(model.matrix(as.formula(text), d)) - 1))
  m <- refit(if (link %in% c("log", "identity", "inverse")) flat()) # R's own start leaves the range under these
  for (i in 1:40) m <- refit(coef(m)) # R stops by the deviance, which leaves the coefficients only 7 digits
  s <- summary(m)
  at <- predict(m, d[1:3, ], se.fit = TRUE)
  fixed <- family %in% c("binomial", "poisson", "negbin")
  reach <- at$se.fit * qt(0.975, if (fixed) Inf else m$df.residual)
  ends <- apply(cbind(m$family$linkinv(at$fit - reach), m$family$linkinv(at$fit + reach)), 1, sort)
  mu <- m$family$linkinv(at$fit)
  quantile <- function(p) switch(family, poisson = qpois(p, mu), negbin = qnbinom(p, m$theta, mu = mu),
    binomial = if (trials == "") qbinom(p, 1, mu) else qbinom(p, d$trials[1:3], mu) / d$trials[1:3],
    gamma = qgamma(p, d$prior[1:3] / s$dispersion, scale = mu * s$dispersion / d$prior[1:3]), numeric())
  k <- m$rank
  slope <- suppressWarnings(avg_slopes(m, variables = all.vars(as.formula(formula))[2], newdata = d, type = "response", numderiv = "richardson"))
  list(formula = formula, family = family, link = link, weights = weights, trials = trials, terms = ours(names(coef(m))),
       estimates = coef(m), classic = s$coefficients[, 2], p = s$coefficients[, 4],
       hc1 = sqrt(diag(vcovHC(m, "HC1"))), hc3 = sqrt(diag(vcovHC(m, "HC3"))), clustered = sqrt(diag(vcovCL(m, d$firm, "HC1"))),
       statistics = c(m$deviance, m$null.deviance, s$dispersion),
       likelihood = if (is.na(m$aic)) numeric() else c(logLik(m), AIC(m), BIC(m)),
       theta = if (family == "negbin") c(m$theta, m$SE.theta) else numeric(),
       means = mu, confidence = c(ends[1, ], ends[2, ]), prediction = c(quantile(0.025), quantile(0.975)),
       wald = I(Anova(m, test.statistic = "Wald")$Chisq), slope = c(slope$estimate, slope$std.error))
}

cases <- list(
  case("answer ~ x + z + g", "binomial"), case("yes ~ x * g + z", "binomial", weights = "trials"),
  case("yes ~ x + z + g", "binomial", "probit"), case("yes ~ x + g + offset(log(exposure))", "binomial", "cloglog"),
  case("rare ~ x + g", "binomial", "log"), case("yes ~ z + g", "binomial", "identity"),
  case("events ~ x + z + g", "binomial", trials = "trials"), case("events ~ x + g", "binomial", "probit", "w", "trials"),
  case("count ~ x + z + g + offset(log(exposure))", "poisson"), case("count ~ 0 + x + g + offset(log(exposure))", "poisson", weights = "w"),
  case("many ~ x + z + g", "poisson", "identity"), case("many ~ x + g", "poisson", "inverse"),
  case("spread ~ x + z + g + offset(log(exposure))", "negbin"), case("spread ~ x + g", "negbin", weights = "w"),
  case("amount ~ x + z + g", "gamma"), case("amount ~ x + g", "gamma", "inverse", "w"), case("amount ~ x + g", "gamma", "identity"),
  case("claims ~ x + z + g + offset(log(exposure))", "tweedie:1.5"), case("claims ~ x + g", "tweedie:1.2", weights = "w"),
  case("amount ~ x + g", "tweedie:3"))
write_json(cases, "expected.json", digits = 13, auto_unbox = TRUE)

# Absorbed effects. Some levels of the crossed one have one row, or only one outcome, and fixest leaves those out.
absorbed <- function(formula, family, se, weights = "") {
  d$prior <- if (weights == "") 1 else d[[weights]]
  text <- as.formula(sub("firm:g", "firm^g", formula))
  peer <- switch(family, poisson = poisson(), binomial = binomial(), gamma = Gamma("log"))
  refit <- function(eta) feglm(text, d, peer, weights = ~prior, etastart = eta, glm.tol = 1e-12, fixef.tol = 1e-11, glm.iter = 200, notes = FALSE)
  m <- refit(NULL)
  kept <- obs(m)
  d <- d[kept, ]
  for (i in 1:30) m <- refit(m$linear.predictors)
  vcov <- switch(se, classic = "iid", hc1 = "hetero", `cluster:firm` = ~firm, `cluster:firm,year` = ~firm + year)
  errors <- se(m, vcov = vcov)
  list(formula = formula, family = family, se = se, weights = weights, rows = nobs(m), terms = I(ours(names(coef(m)))), estimates = I(coef(m)),
       errors = I(errors), deviance = m$deviance, likelihood = if (family == "gamma") numeric() else I(m$loglik),
       first = kept[1] - 1, mean = fitted(m)[1])
}

write_json(list(
  absorbed("count ~ x + z + offset(log(exposure)) | firm + year", "poisson", "classic"),
  absorbed("count ~ x + g | firm + year", "poisson", "cluster:firm", "w"),
  absorbed("rare ~ x + z | firm:g + year", "poisson", "cluster:firm"),
  absorbed("claims ~ x | firm:g + year", "poisson", "hc1"),
  absorbed("spread ~ x + z | firm + year", "poisson", "cluster:firm,year"),
  absorbed("yes ~ x + z | firm:g", "binomial", "cluster:firm"),
  absorbed("yes ~ x + z | firm:g", "binomial", "classic"),
  absorbed("amount ~ x + z | firm + year", "gamma", "classic"),
  absorbed("amount ~ x + z | firm + year", "gamma", "hc1")), "absorbed.json", digits = 13, auto_unbox = TRUE)
