# Writes contrasts.txt: Rscript contrasts.R > contrasts.txt
# Each line is a formula, a tab, and the columns of model.matrix(), with gb written as g[b].
data <- expand.grid(g = c("a", "b", "c"), h = c("u", "v"), k = c("p", "q", "r"), x = 1:2, z = 1:2, y = 0)
formulas <- c(
  "y ~ g", "y ~ 0 + g", "y ~ g + h", "y ~ 0 + g + h", "y ~ 0 + x + h + g", "y ~ g * h", "y ~ 0 + g * h",
  "y ~ g:h", "y ~ 0 + g:h", "y ~ g + g:h", "y ~ h + g:h", "y ~ x * g", "y ~ x:g", "y ~ g + x:g", "y ~ x + g:x",
  "y ~ 0 + g + g:x", "y ~ g * h * k", "y ~ (g + h + k)^2", "y ~ g * h + g:h:k", "y ~ g:h + g:k",
  "y ~ x * z * g", "y ~ x * g * h", "y ~ x:g + x:h", "y ~ g + x:z:g"
)
for (text in formulas) {
  names <- colnames(model.matrix(as.formula(text), data))
  cat(text, "\t", paste(gsub("(^|:)([ghk])([a-z])", "\\1\\2[\\3]", names), collapse = " "), "\n", sep = "")
}
