# Writes wide.csv, and in expected.json glmnet's paths on that, on a long table and on ../families/rows.csv. Run it in this folder.
suppressMessages({library(glmnet); library(jsonlite)})
glmnet.control(fdev = 0, devmax = 1, epsnr = 1e-15, mxitnr = 200)
tight <- list(thresh = 1e-20, maxit = 1e7)

set.seed(18)
wide <- matrix(round(rnorm(40 * 220), 1), 40, dimnames = list(NULL, paste0("x", 1:220)))
wide <- data.frame(wide, y = rbinom(40, 1, plogis(2 * wide[, 1] - 2 * wide[, 2])), year = 1:4)
write.csv(wide, "wide.csv", row.names = FALSE, quote = FALSE)

# The test makes the same rows, by the same arithmetic.
i <- 1:12000
uniform <- function(k) ((i * i * k + i * (k * k + 7)) %% 10007) / 10007
long <- data.frame(a = uniform(131), b = uniform(257), c = uniform(389), year = i %% 5)
long$y <- as.integer(uniform(521) < 0.1 + 0.6 * long$a + 0.2 * long$b)
tables <- list(families = read.csv("../families/rows.csv"), wide = wide, long = long)

# A case has the first steps of the lasso's path, with folds by year, and fits under fixed penalties.
case <- function(table, formula, family, peer = family, link = "", weights = "", trials = "", scale = TRUE, steps = 40, size = 2) {
  d <- tables[[table]]
  frame <- model.frame(as.formula(formula), d)
  x <- model.matrix(as.formula(formula), d)[, -1]
  y <- model.response(frame)
  w <- if (weights == "") rep(1, nrow(d)) else d[[weights]]
  n <- sum(w)
  if (trials != "") {
    n <- sum(w * d[[trials]])
    y <- cbind(d[[trials]] - y, y)
  }
  fit <- function(f, ...) f(x, y, family = peer, weights = w, offset = model.offset(frame), standardize = scale, control = tight, ...)
  lambda <- fit(glmnet, nlambda = 100)$lambda[1:steps]
  path <- fit(cv.glmnet, lambda = lambda, foldid = as.integer(factor(d$year)), type.measure = "deviance", keep = TRUE)
  each <- if (trials == "") w else w * d[[trials]]
  sd <- if (scale) sqrt(diag(cov.wt(x, each, method = "ML")$cov)) else 1
  # cv.glmnet clips probabilities, so the deviance is taken from its held-out linear predictors.
  law <- if (is.character(peer)) get(peer)() else peer
  share <- if (trials == "") y else y[, 2] / rowSums(y)
  held <- apply(path$fit.preval, 2, function(eta) sum(law$dev.resids(share, law$linkinv(eta), each)) / n)
  fixed <- function(ridge, lasso) {
    total <- (ridge + lasso) / n
    list(ridge = ridge, lasso = lasso,
         estimates = as.numeric(coef(fit(glmnet, alpha = lasso / (ridge + lasso), lambda = total * c(30, 10, 3, 1)))[, 4]))
  }
  standardised <- as.matrix(path$glmnet.fit$beta) * sd
  names <- gsub("g([abc])", "g[\\1]", colnames(x))
  moved <- rowSums(abs(standardised)) > 0
  list(table = table, formula = formula, family = family, link = link, weights = weights, trials = trials, noScale = !scale,
       terms = c("(Intercept)", names), lassos = n * lambda, held = held,
       traces = setNames(lapply(which(moved), function(j) standardised[j, ]), names[moved]),
       fixed = list(fixed(0, size), fixed(10 * size, 0), fixed(5 * size, size)))
}

cases <- list(
  case("families", "yes ~ x + z + g + w", "binomial"),
  case("families", "yes ~ x + z + g", "binomial", weights = "w", scale = FALSE),
  case("families", "events ~ x + z + g", "binomial", trials = "trials", weights = "w"),
  case("families", "yes ~ x + z + g", "binomial", binomial("probit"), "probit"),
  case("families", "rare ~ x + z + g", "binomial", binomial("cloglog"), "cloglog"),
  case("families", "count ~ x + z + g + offset(log(exposure))", "poisson", weights = "w"),
  case("families", "many ~ x + z + g", "poisson", poisson("identity"), "identity"),
  case("families", "amount ~ x + z + g", "gamma", Gamma("log")),
  case("wide", "y ~ . - year", "binomial"),
  case("long", "y ~ a + b + c", "binomial")
)
writeLines(toJSON(cases, digits = I(9), auto_unbox = TRUE), "expected.json")
