# Writes lm.json, R's answers for the reference tables:
#   Rscript lm.R "$REGRESS_REFERENCE_DATA"
invisible(Sys.setlocale("LC_COLLATE", "C"))
folder <- file.path(commandArgs(TRUE)[1], "real")

fit <- function(file, formula, r = formula, weights = "") {
  data <- read.csv(file.path(folder, file), na.strings = "")
  if ("date" %in% names(data)) data$date <- as.numeric(as.Date(data$date))
  m <- do.call(lm, list(as.formula(r), data, weights = if (nzchar(weights)) data[[weights]]))
  s <- summary(m)
  f <- s$fstatistic
  own <- if (nzchar(weights)) data[[weights]][1:3] else 1
  limits <- function(kind) unname(suppressWarnings(predict(m, data[1:3, ], interval = kind, level = 0.9, weights = own)))
  list(file = file, formula = formula, weights = weights, rows = nobs(m), rank = m$rank,
       table = unname(cbind(coef(s), na.omit(confint(m)))),
       statistics = c(deviance(m), s$sigma, s$r.squared, s$adj.r.squared, f[[1]],
                      pf(f[[1]], f[[2]], f[[3]], lower.tail = FALSE), AIC(m), BIC(m)),
       confidence = limits("confidence"), prediction = limits("prediction"))
}

fits <- list(
  fit("abalone.csv", "rings ~ ."),
  fit("advertising.csv", "Sales ~ (TV + Radio + Newspaper)^2"),
  fit("advertising.csv", "Sales ~ 0 + TV + Radio", weights = "Newspaper"),
  fit("airfoil.csv", "sound_pressure ~ . + log(frequency)"),
  fit("auto_mpg.csv", "mpg ~ poly(horsepower, 3) + C(origin) * weight", "mpg ~ poly(horsepower, 3, raw = TRUE) + factor(origin) * weight"),
  fit("california_housing.csv", "median_house_value ~ ."),
  fit("co2_weekly.csv", "co2 ~ date + date^2", "co2 ~ date + I(date^2)"),
  fit("concrete.csv", "strength ~ . + I(water / cement) + sqrt(age)"),
  fit("diabetes.csv", "target ~ ."),
  fit("diamonds.csv", "price ~ ."),
  fit("diamonds.csv", "price ~ carat + cut * color", weights = "table"),
  fit("energy_efficiency.csv", "heating_load ~ . - cooling_load"),
  fit("insurance.csv", "charges ~ age + smoker * bmi + region:children"),
  fit("insurance.csv", "charges ~ 0 + region + sex + sex:age"),
  fit("mcycle.csv", "accel ~ poly(times, 4)", "accel ~ poly(times, 4, raw = TRUE)"),
  fit("mtcars.csv", "mpg ~ . - model", "mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb"),
  fit("mtcars.csv", "mpg ~ factor(cyl) * factor(gear)"),
  fit("penguins.csv", "body_mass_g ~ . + species:sex"),
  fit("penguins.csv", "body_mass_g ~ species + species:sex + species:sex:bill_depth_mm"),
  fit("prostate.csv", "lpsa ~ . - train"),
  fit("wage.csv", "wage ~ year + age + maritl + race + education * jobclass"),
  fit("yacht.csv", "resistance ~ . + exp(froude)"))
lines <- sapply(fits, jsonlite::toJSON, auto_unbox = TRUE, digits = I(12))
cat("[\n", paste(lines, collapse = ",\n"), "\n]\n", sep = "", file = "lm.json")
