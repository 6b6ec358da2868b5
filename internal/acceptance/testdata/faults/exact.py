"""Prints the answers for years.csv and far_*.csv, in 150 digits. It needs mpmath."""
import csv
import itertools

from mpmath import lu_solve, matrix, mp, mpf, nstr, sign, sqrt

mp.dps = 150


def read(*names):
    return [[mpf(float(cell)) for cell in row] for name in names for row in list(csv.reader(open(name)))[1:]]


def centred(values):
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def lasso(rows, degree, penalty):
    """Tries every pattern of signs, and returns the slopes that meet the optimality conditions."""
    powers = [centred([row[0] ** k for row in rows]) for k in range(1, degree + 1)]
    scales = [sqrt(sum(value**2 for value in column) / len(rows)) for column in powers]
    x, y = matrix(powers).T, matrix(centred([row[1] for row in rows]))
    a, b = x.T * x, x.T * y
    for signs in itertools.product((-1, 0, 1), repeat=degree):
        support, slopes = [j for j in range(degree) if signs[j]], matrix(degree, 1)
        if support:
            right = matrix([b[j] - penalty * signs[j] * scales[j] for j in support])
            for j, slope in zip(support, lu_solve(matrix([[a[i, j] for j in support] for i in support]), right)):
                slopes[j] = slope
        pull = b - a * slopes
        if all(sign(slopes[j]) == signs[j] and (signs[j] or abs(pull[j]) <= penalty * scales[j]) for j in range(degree)):
            return slopes


for penalty in (1e-6, 1e-10):
    print("lasso", penalty, [nstr(slope, 17) for slope in lasso(read("years.csv"), 5, mpf(penalty))])

rows = read("far_a.csv", "far_b.csv")
x, y = matrix([[1, row[0], row[1]] for row in rows]), matrix([row[2] for row in rows])
inverse = (x.T * x) ** -1
estimates = inverse * x.T * y
variance = sum(e**2 for e in y - x * estimates) / (len(rows) - 3)
print("far", [nstr(b, 17) for b in estimates], [nstr(sqrt(inverse[j, j] * variance), 17) for j in range(3)])
