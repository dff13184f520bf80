"""Cross-validation on shared folds, with error bars that allow for the folds' overlap."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import is_classifier
from sklearn.model_selection import cross_val_score

from ..inputs import Array, Seed, as_column, as_fraction, check_choice
from ..parallel import parallel_map
from .estimates import Comparison, Interval
from .scoring import Limits, check_scored, score_limits
from .splits import Fold, make_folds

METHOD = "corrected t"
CAVEAT = "Intervals from folds are rough: wide for a stable model, and narrow for a rare class."
# Stratified folds hide the luck in how many rare rows were drawn. Below this many, that shows.
FEWEST_RARE_ROWS = 50
RARE_SHARE = 0.08


def rare_class_caution(y: Array, *, accuracy: bool) -> str | None:
    """Say why an interval from folds of these labels would be too narrow, if it would.

    `accuracy` says that one model's accuracy will get an interval, and not only differences.
    """
    rare = len(y) - pd.Series(y).value_counts().max()
    if rare < min(FEWEST_RARE_ROWS, len(y) / 4):
        return (
            f"Small sample: only {rare} rows lie outside the commonest class, so intervals from "
            "these folds tend to be too narrow. Use more rows."
        )
    if accuracy and rare < len(y) * RARE_SHARE:
        return (
            f"One class has {1 - rare / len(y):.0%} of the rows. Accuracy mostly measures that "
            "share, whose luck stratified folds hide, so its interval can be too narrow. "
            'Pass scoring="balanced_accuracy" or "roc_auc".'
        )
    return None


def folds_for_intervals(
    cv: Any,
    X: Any,
    y: Any,
    groups: Any,
    *,
    classify: bool,
    random_state: Seed,
    accuracy: bool = False,
) -> list[Fold]:
    """Make the folds, and warn of any `rare_class_caution`."""
    folds = make_folds(cv, X, y, groups, classify=classify, random_state=random_state)
    one_class_a_row = classify and np.size(y) == len(y)
    if one_class_a_row and (caution := rare_class_caution(as_column(y, "y"), accuracy=accuracy)):
        warnings.warn(caution, stacklevel=3)
    return folds


def overlap_of(folds: list[Fold]) -> float:
    """Return the ratio of validation rows to training rows, on which the correction rests."""
    if len(folds) < 2:
        raise ValueError("An error bar needs at least two folds, but cv gives one.")
    return sum(len(held_out) for _, held_out in folds) / sum(len(train) for train, _ in folds)


def corrected_interval(
    scores: Array, overlap: float, limits: Limits, level: float = 0.95
) -> Interval:
    """Return Nadeau and Bengio's t interval for the mean of scores from overlapping folds."""
    level, mean = as_fraction(level, "level"), float(scores.mean())
    margin = float(stats.t.ppf((1 + level) / 2, len(scores) - 1)) * _error(scores, overlap)
    if margin == 0:
        warnings.warn(
            "The interval has zero width, because every fold gave the same result. That is not "
            "certainty: these folds show no variation to estimate from.",
            stacklevel=3,
        )
    if not limits[0] <= scores.min() <= scores.max() <= limits[1]:  # an estimator's own score
        limits = (-np.inf, np.inf)
    low, high = np.clip([mean - margin, mean + margin], *limits).tolist()
    return Interval(mean, low, high, level, METHOD)


@contextmanager
def zero_width_allowed() -> Iterator[None]:
    """Drop the warning about equal folds, where that is expected or is reported in another way."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The interval has zero width")
        yield


def _error(scores: Array, overlap: float) -> float:
    if np.ptp(scores) < 1e-12 * np.abs(scores).max():  # equal but for round-off
        return 0.0
    return float(np.sqrt((1 / len(scores) + overlap) * scores.var(ddof=1)))


@dataclass(frozen=True, eq=False)
class FoldScores:
    """The `scores` of several models on the same folds: a row a fold, and a column a model."""

    scores: pd.DataFrame
    overlap: float
    scoring: Any
    limits: Limits

    def _of(self, name: str) -> Array:
        check_choice(name, "The model's name", tuple(self.scores))
        return self.scores[name].to_numpy()

    def interval(self, name: str, *, level: float = 0.95) -> Interval:
        """Return one model's mean score, with its interval."""
        return corrected_interval(self._of(name), self.overlap, self.limits, level)

    def difference(self, a: str, b: str, *, level: float = 0.95) -> Comparison:
        """Return the score of `a` minus that of `b`, paired by fold."""
        differences = self._of(a) - self._of(b)
        span = self.limits[1] - self.limits[0]
        lead = corrected_interval(differences, self.overlap, (-span, span), level)
        error = _error(differences, self.overlap)
        if error > 0:
            p_value = float(2 * stats.t.sf(abs(lead.value) / error, len(differences) - 1))
        else:
            p_value = 1.0 if lead.value == 0 else np.nan
        return Comparison(lead.value, lead.low, lead.high, level, METHOD, p_value)

    def to_frame(self) -> pd.DataFrame:
        """Return a copy of the scores."""
        return self.scores.copy()

    def __repr__(self) -> str:
        width = max(len(str(name)) for name in self.scores)
        lines = (f"{name!s:<{width}}  {self.interval(name)}" for name in self.scores)
        return "\n".join([*lines, CAVEAT])


def compare_models(
    estimators: Mapping[str, Any],
    X: Any,
    y: Any,
    *,
    cv: Any = None,
    scoring: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Seed = None,
) -> FoldScores:
    """Cross-validate several models on the same folds, so that they can be compared in pairs.

    Folds share training rows, so their scores are not independent. The intervals widen the
    variance of the mean from 1/J of that of the J folds to 1/J + n_validation/n_training, as
    Nadeau and Bengio proposed. That is an approximation, derived for random splits. For a stable
    model it is cautious: a 95% interval covers about 98%. With a rare class of few rows it is too
    narrow, and a warning says so.

    Parameters
    ----------
    estimators : dict
        Estimators by name. They are cloned, not changed.
    X, y, scoring, groups, n_jobs
        As in scikit-learn's `cross_val_score`. Higher scores are better.
    cv : int, splitter or iterable of splits, optional
        A number (5 by default) gives shuffled folds, stratified for classifiers, that keep
        `groups` together.
    random_state : int, Generator or RandomState, optional
        Shuffles the folds where `cv` is a number.

    Returns
    -------
    FoldScores
        With `scores`, `interval(name)` and `difference(a, b)`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> models = {"Bayes": GaussianNB(), "dummy": DummyClassifier()}
    >>> result = compare_models(models, *load_iris(return_X_y=True), random_state=0)
    >>> result.difference("Bayes", "dummy").low > 0.5
    True
    """
    if not isinstance(estimators, Mapping) or not estimators:
        raise TypeError(
            'Pass the estimators by name, as in {"linear": model_a, "forest": model_b}.'
        )
    kinds = {is_classifier(estimator) for estimator in estimators.values()}
    if len(kinds) > 1:
        raise ValueError(
            "The estimators mix classifiers with others, so their scores differ in kind."
        )
    (classify,) = kinds
    folds = folds_for_intervals(
        cv,
        X,
        y,
        groups,
        classify=classify,
        random_state=random_state,
        accuracy=scoring in (None, "accuracy"),
    )
    overlap = overlap_of(folds)
    jobs = [(estimator, fold) for estimator in estimators.values() for fold in folds]
    results = parallel_map(partial(_score, X, y, scoring), jobs, "cross-validating", n_jobs)
    scores = pd.DataFrame(np.reshape(results, (-1, len(folds))).T, columns=list(estimators))
    for name, column in scores.items():
        check_scored(column, repr(name))
    return FoldScores(
        scores.rename_axis("fold"), overlap, scoring, score_limits(scoring, classify=classify)
    )


def _score(X: Any, y: Any, scoring: Any, job: tuple[Any, Fold]) -> float:
    estimator, fold = job
    return cross_val_score(estimator, X, y, cv=[fold], scoring=scoring, error_score="raise")[0]
