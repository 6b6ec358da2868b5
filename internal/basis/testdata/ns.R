# Writes ns.txt: Rscript ns.R > ns.txt
# Each line is a number of columns, an x, and the columns of ns() at that x.
library(splines)
sample <- (1:40)^2 / 7 - 30
for (count in c(1, 2, 3, 6, 11)) {
  fitted <- ns(sample, count)
  for (x in c(-80, min(sample), -21.5, 0, median(sample), 77.25, 150, max(sample), 300)) {
    cat(count, sprintf("%.17g", c(x, predict(fitted, x))), fill = 1000)
  }
}
