"""The score that a search reports for its winner, beside an honest one."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_validate

from ..inputs import Array, Seed
from ..parallel import parallel_map
from .estimates import Interval
from .folds import CAVEAT, corrected_interval, folds_for_intervals, overlap_of
from .scoring import Limits, score_limits
from .splits import Fold, keeps_groups


@dataclass(frozen=True, eq=False)
class NestedScores:
    """A search's own best score on all rows, and its scores inside and outside each outer fold."""

    flat_score: float
    inner_scores: Array
    outer_scores: Array
    chosen: tuple[dict[str, Any], ...]
    overlap: float
    scoring: Any
    limits: Limits

    @property
    def nested(self) -> Interval:
        """The mean score on rows that took no part in the search, with its interval."""
        return corrected_interval(self.outer_scores, self.overlap, self.limits)

    @property
    def optimism(self) -> float:
        """The flat score minus the nested one. It is noisy, and on one data set can be negative."""
        return self.flat_score - float(self.outer_scores.mean())

    def to_frame(self) -> pd.DataFrame:
        """Return the winning parameters and their two scores, with a row for each outer fold."""
        frame = pd.DataFrame(self.chosen).rename_axis("fold")
        return frame.assign(inner=self.inner_scores, outer=self.outer_scores)

    def __repr__(self) -> str:
        return f"flat:   {self.flat_score:.3g}\nnested: {self.nested}\n{CAVEAT}"


def nested_cv(
    search: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = None,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Seed = None,
) -> NestedScores:
    """Cross-validate a whole search, and set the result beside the search's own best score.

    Parameters
    ----------
    search : GridSearchCV, RandomizedSearchCV, BayesSearchCV or similar
        Its `scoring` is used throughout, and its `cv` makes the inner folds. It is cloned.
    X, y, cv, groups, n_jobs, random_state
        As for `compare_models`; they make the outer folds. With `groups`, the search needs a
        group splitter as its `cv`, and is given the groups too.

    Returns
    -------
    NestedScores
        With `flat_score`, `nested`, `optimism`, `inner_scores`, `outer_scores` and `chosen`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.svm import SVC
    >>> search = GridSearchCV(SVC(), {"C": [0.01, 10]}, cv=3)
    >>> nested_cv(search, *load_iris(return_X_y=True), cv=3, random_state=0).chosen
    ({'C': 10}, {'C': 10}, {'C': 10})
    """
    if not all(hasattr(search, name) for name in ("cv", "refit", "estimator")):
        raise TypeError(f"Pass a search, such as GridSearchCV, not a {type(search).__name__}.")
    if not isinstance(search.refit, str) and search.refit is not True:
        raise ValueError("The search must refit its best-scoring candidate: set refit=True.")
    if groups is not None and not keeps_groups(search.cv):
        raise ValueError("The search's own folds would split the groups. Give it cv=GroupKFold().")
    folds = folds_for_intervals(
        cv,
        X,
        y,
        groups,
        classify=is_classifier(search),
        random_state=random_state,
        accuracy=search.scoring in (None, "accuracy"),
    )
    overlap = overlap_of(folds)
    run = partial(_search, search, X, y, {} if groups is None else {"groups": groups})
    flat, *nested = parallel_map(run, [None, *folds], "nested searches", n_jobs)
    limits = score_limits(search.scoring, classify=is_classifier(search))
    inner, chosen, outer = zip(*nested, strict=True)
    return NestedScores(
        flat[0], np.array(inner), np.array(outer), chosen, overlap, search.scoring, limits
    )


def _search(
    search: Any, X: Any, y: Any, params: dict[str, Any], fold: Fold | None
) -> tuple[float, dict[str, Any], float]:
    """Search within one outer fold, or for None on all rows."""
    if fold is None:
        fitted, outer = clone(search).fit(X, y, **params), np.nan
    else:
        options = {"params": params, "return_estimator": True, "error_score": "raise"}
        result = cross_validate(search, X, y, cv=[fold], **options)
        fitted, outer = result["estimator"][0], result["test_score"][0]
    return float(fitted.best_score_), fitted.best_params_, float(outer)
