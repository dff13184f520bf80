import numpy as np
from sklearn.linear_model import Lasso, LinearRegression


def on_a_circle(turns):
    point = np.exp(2j * np.pi * turns)
    return point.imag, point.real


def by_score(X, y, chosen, together=True, intercept=True, pick=max):
    def score(j):
        Z = X[:, [*chosen, j] if together else [j]]
        return LinearRegression(fit_intercept=intercept).fit(Z, y).score(Z, y)

    return pick(sorted(set(range(X.shape[1])) - set(chosen)), key=score)


def on_residuals(X, y, chosen):
    residuals = y - LinearRegression().fit(X[:, chosen], y).predict(X[:, chosen])
    return by_score(X, residuals, chosen, together=False)


def library_lasso(x, y, penalty):
    return Lasso(alpha=penalty / (2 * len(y)), fit_intercept=False).fit(x[:, None], y).coef_[0]


def out_of_bag(p, in_bag, y, mean=np.nanmean):
    return np.sqrt(mean([(p[~in_bag[:, i], i].mean() - y[i]) ** 2 for i in range(len(y))]))


RIGHT = {
    "clock_features": [lambda hour: on_a_circle(hour / 24)],
    "next_feature": [by_score],
    "lasso_weight": [library_lasso],
    "out_of_bag_rmse": [out_of_bag],
}
WRONG = {
    "clock_features": [
        (lambda hour: on_a_circle(hour / 12), "twice a day"),
        (lambda hour: on_a_circle(hour / 23), "takes 24 hours"),
        (lambda hour: on_a_circle(hour / 24)[::-1], "swapped"),
    ],
    "next_feature": [
        (lambda X, y, chosen: by_score(X, y, chosen, together=False), "best on its own"),
        (lambda X, y, chosen: by_score(X, y, chosen, intercept=False), "no intercept"),
        (lambda X, y, chosen: by_score(X, y, chosen, pick=min), "helps the least"),
        (on_residuals, "freezes their weights"),
    ],
    "lasso_weight": [
        (lambda x, y, penalty: library_lasso(x, y, 2 * penalty), "twice too far"),
        (lambda x, y, penalty: sum(x * y) / (sum(x**2) + penalty), "ridge weight"),
        (lambda x, y, penalty: max(library_lasso(x, y, penalty), 0), "may be negative"),
    ],
    "out_of_bag_rmse": [
        (lambda p, in_bag, y: np.sqrt(np.mean((p.mean(axis=0) - y) ** 2)), "training error"),
        (lambda p, in_bag, y: out_of_bag(p, ~in_bag, y), "were fitted to the row"),
        (lambda p, in_bag, y: out_of_bag(p, in_bag, y, mean=np.mean), "in every bag"),
        (lambda p, in_bag, y: np.sqrt(((p - y) ** 2)[~in_bag].mean()), "single trees"),
        (
            lambda p, bag, y: np.sqrt((((p * ~bag).mean(0) - y)[~bag.all(0)] ** 2).mean()),
            "all trees",
        ),
    ],
}
