import numpy as np
import pandas as pd
from scipy.stats import sem
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import BernoulliNB
from sklearn.preprocessing import OneHotEncoder


def dummy(train, val):
    return DummyClassifier().fit(train[:, None], train).score(val[:, None], val)


def encoder(seen, new):
    fitted = OneHotEncoder(handle_unknown="ignore").fit(seen[:, None])
    return fitted.transform(new[:, None]).toarray()


def bayes(**options):
    return lambda X, y, x: BernoulliNB(**options).fit(X, y).predict_proba([x])[0, 1]


def first_within(standard_error):
    def choose(correct):
        best = max(correct, key=sum)
        close = [np.mean(best - row) <= 1.96 * standard_error(best, row) for row in correct]
        return close.index(True)

    return choose


def unsigned_disputes(correct):
    best = max(correct, key=sum)
    for i, row in enumerate(correct):
        if best.mean() - row.mean() <= 1.96 * (best != row).std() / len(row) ** 0.5:
            return i


RIGHT = {
    "baseline_accuracy": [dummy],
    "one_hot": [encoder, lambda seen, new: [[a == b for b in sorted(set(seen))] for a in new]],
    "naive_bayes": [bayes()],
    "simplest_contender": [first_within(lambda a, b: sem(a - b))],
}
WRONG = {
    "baseline_accuracy": [
        (lambda t, v: np.mean(v == np.unique(t, return_counts=True)[1].argmax()), "position"),
        (lambda train, val: dummy(val, val), "validation labels"),
        (lambda train, val: dummy(train, train), "on the training set"),
    ],
    "one_hot": [
        (lambda seen, new: pd.get_dummies(new), "whatever `new` holds"),
        (lambda seen, new: encoder(seen, new).T, "one row for each"),
        (lambda seen, new: encoder(seen, new)[:, ::-1], "alphabetical"),
        (lambda seen, new: np.eye(len(set(seen)))[encoder(seen, new).argmax(1)], "row of zeros"),
    ],
    "naive_bayes": [
        (bayes(fit_prior=False), "left out P(y)"),
        (bayes(alpha=1e-12), "plain shares"),
    ],
    "simplest_contender": [
        (unsigned_disputes, "Keep the sign"),
        (lambda correct: correct.sum(axis=1).argmax(), "most accurate"),
        (first_within(lambda a, b: np.hypot(sem(a), sem(b))), "as independent"),
        (first_within(lambda a, b: a.std() / len(a) ** 0.5), "one model's accuracy"),
    ],
}
