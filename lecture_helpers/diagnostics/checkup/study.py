"""One model and its data, with the folds and fits that the checks share."""

from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import get_scorer

from ...evaluation.estimates import Comparison, Interval
from ...evaluation.folds import FoldScores, overlap_of
from ...evaluation.scoring import as_scoring, check_scored, score_limits, score_name
from ...evaluation.splits import Fold, deal_folds, make_folds
from ...inputs import Array, Seed, as_column, as_count, as_seed, check_aligned
from ...models.tables import TableEncoder, as_table
from ...parallel import parallel_map
from .arguments import as_rows, as_target, as_test_set, check_estimator, own_scoring
from .fits import Fit, fit_fold, flexible_model, quietly, seeded, simple_model, take
from .rows import N_FOLDS, choose_rows, find_copies, join_units
from .suspects import gives_away, single_columns

MAX_ROWS = 10_000


class CannotCheck(Exception):
    """A check does not apply, or lacks something. The message says why."""


class Study:
    """The arguments of `diagnose`, checked, and each fit made once, when a check first needs it.

    `folds` keep groups and copies together, so that a leak of either kind misleads no other check.
    """

    def __init__(
        self,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        groups: Any = None,
        X_test: Any = None,
        y_test: Any = None,
        scoring: Any = None,
        max_rows: int = MAX_ROWS,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        check_estimator(estimator)
        self.seed, self.n_jobs = as_seed(random_state), n_jobs
        self.estimator, self.classify = seeded(estimator, self.seed), is_classifier(estimator)
        self.scoring = as_scoring(
            own_scoring(estimator) if scoring is None else scoring, classify=self.classify
        )
        self.scorer = get_scorer(self.scoring)
        self.max_rows = as_count(max_rows, "max_rows", minimum=50)
        X, target = as_rows(X, "X"), as_target(y, classify=self.classify)
        check_aligned(X=X, y=y, **({} if groups is None else {"groups": groups}))
        groups = None if groups is None else as_column(groups, "groups")
        self.X_test, self.y_test = as_test_set(X_test, y_test, X)

        copies = find_copies(X, target)
        rows, self.notes = choose_rows(
            target,
            join_units(copies, groups),
            classify=self.classify,
            max_rows=self.max_rows,
            seed=self.seed,
        )
        self.X, self.y, self.copies = take(X, rows), target[rows], copies[rows]
        self.groups = None if groups is None else groups[rows]
        self.units = join_units(self.copies, self.groups)
        self.classes = np.unique(self.y) if self.classify else np.array([])
        self.n_folds = min(N_FOLDS, len(rows) // 2)
        if self.classify:
            self.n_folds = min(self.n_folds, int(pd.Series(self.y).value_counts().min()))
        if self.units is not None:
            self.n_folds = min(self.n_folds, len(np.unique(self.units)))
        if self.n_folds < 2:
            raise ValueError("Cross-validation needs at least four rows, and two groups if any.")
        self.folds = self.split(self.units)

    def split(self, units: Array | None) -> list[Fold]:
        """Return shuffled folds that keep each of the `units` together."""
        with quietly():
            options = {"classify": self.classify, "random_state": self.seed}
            if units is None or len(np.unique(units)) <= 200:
                folds = make_folds(self.n_folds, self.y, self.y, units, **options)
                if all(len(held_out) for _, held_out in folds):
                    return folds
        units = np.arange(len(self.y)) if units is None else units
        return deal_folds(units, self.y if self.classify else None, self.n_folds, self.seed)

    def cross_validate(self, estimator: Any, X: Any, folds: list[Fold] | None = None) -> list[Fit]:
        """Fit and score an estimator on each fold."""
        fit = partial(fit_fold, estimator, X, self.y, self.scorer)
        fits = parallel_map(fit, folds or self.folds, "diagnosing", self.n_jobs)
        check_scored(scores_of(fits), type(estimator).__name__)
        return fits

    @cached_property
    def model(self) -> list[Fit]:
        """The user's model on each fold."""
        try:
            return self.cross_validate(self.estimator, self.X)
        except Exception as error:
            error.add_note(f"diagnose could not fit and score your model with {self.measure}.")
            raise

    @cached_property
    def training_score(self) -> float:
        """The model's mean score on the rows that it was fitted to."""
        with quietly():
            scores = [
                self.scorer(fit.model, take(self.X, train), self.y[train])
                for fit, (train, _) in zip(self.model, self.folds, strict=True)
            ]
        return float(np.mean(scores))

    @cached_property
    def baseline(self) -> list[Fit]:
        """A model that ignores the features, on each fold."""
        strategy = "median" if "absolute" in str(self.scoring) else "mean"
        dummy = DummyClassifier() if self.classify else DummyRegressor(strategy=strategy)
        return self._standard(dummy, self.X, "baseline")

    @cached_property
    def encoder(self) -> TableEncoder:
        """Turns `X` into numbers. It never sees `y`, so it is fitted once, to all the rows."""
        try:
            return TableEncoder(drop_ids=False).fit(self.X)
        except (TypeError, ValueError) as error:
            raise CannotCheck(f"X could not be turned into numbers. {error}") from error

    @cached_property
    def numbers(self) -> Any:
        """`X`, encoded."""
        return self.encoder.transform(self.X)

    @cached_property
    def suspects(self) -> dict[int, float]:
        """For the most telling columns, by position: the share of `y` that each leaves open."""
        options = (self.y, self.classes, self.folds)
        return single_columns(self.numbers, self.encoder.sources_, *options)

    @cached_property
    def set_aside(self) -> list[int]:
        """Columns that would give the answer away, but that the model never reads."""
        telling = [c for c, left in self.suspects.items() if gives_away(left, self.classes)]
        unread = [column for column in telling if not self.reads(column)]
        return unread if len(unread) < len(set(self.encoder.sources_)) else []

    def without(self, columns: list[int]) -> Any:
        """Return `numbers` without these columns of `X`."""
        return self.numbers[:, np.flatnonzero(~np.isin(self.encoder.sources_, columns))]

    def name_of(self, column: int) -> Any:
        """Return the name of the column at a position."""
        return list(self.encoder.kinds_)[column]

    def reads(self, column: int) -> bool:
        """Tell whether a column gets past a pipeline's own choice of columns."""
        model = getattr(self.model[0].model, "best_estimator_", self.model[0].model)
        if sparse.issparse(self.X) or isinstance(self.X, list) or np.ndim(self.X) != 2:
            return True
        if len(getattr(model, "steps", ())) < 2:
            return True
        rows = as_table(take(self.X, np.random.default_rng(0).permutation(len(self.y))[:300]))
        moved = rows.copy()
        moved.isetitem(column, rows.iloc[::-1, column].array)
        tables = [t if isinstance(self.X, pd.DataFrame) else t.to_numpy() for t in (rows, moved)]
        with quietly():
            before, after = (model[:-1].transform(table) for table in tables)
        if sparse.issparse(before):
            return bool((before != after).nnz)
        return not pd.DataFrame(before).equals(pd.DataFrame(after))

    @cached_property
    def rival_numbers(self) -> Any:
        """What the rivals are fitted to."""
        return self.without(self.set_aside)

    @cached_property
    def rivals(self) -> dict[str, list[Fit]]:
        """A linear model and a model of many trees, by name, on each fold."""
        numbers, n_classes = self.rival_numbers, len(self.classes)
        models = (simple_model(numbers, n_classes), flexible_model(numbers, n_classes, self.seed))
        return {name: self._standard(model, numbers, "reference") for name, model in models}

    @cached_property
    def reference_name(self) -> str:
        """The name of the better rival."""
        return max(self.rivals, key=lambda name: scores_of(self.rivals[name]).mean())

    @property
    def reference(self) -> list[Fit]:
        """The better rival on each fold."""
        return self.rivals[self.reference_name]

    def _standard(self, estimator: Any, X: Any, role: str) -> list[Fit]:
        try:
            return self.cross_validate(estimator, X)
        except Exception as error:  # a user's scorer can fail in any way on a model not their own
            cause = str(error).partition("\n")[0]
            raise CannotCheck(f"the {role} could not be fitted and scored: {cause}") from error

    @property
    def measure(self) -> str:
        """The name of the score."""
        return score_name(self.scoring)

    @property
    def by_accuracy(self) -> bool:
        """Whether the score is accuracy, by name or as a scorer."""
        return self.scoring == "accuracy" or "(accuracy_score" in repr(self.scorer)

    @cached_property
    def room(self) -> float:
        """The distance from the baseline's score to a perfect one: the scale for any difference."""
        floor = scores_of(self.baseline).mean()
        best = score_limits(self.scoring, classify=self.classify)[1]
        if not np.isfinite(best):  # a score that is never positive is read as a negated loss
            highest = max(floor, *(scores_of(f).mean() for f in (self.model, self.reference)))
            best = 0 if highest <= 0 else max(1, highest)
        return float(max(best - floor, np.finfo(float).tiny))

    def _table(self, **fits: list[Fit]) -> FoldScores:
        scores = pd.DataFrame({name: scores_of(each) for name, each in fits.items()})
        limits = score_limits(self.scoring, classify=self.classify)
        return FoldScores(scores, overlap_of(self.folds), self.scoring, limits)

    def interval(self, fits: list[Fit], level: float = 0.95) -> Interval:
        """Return the mean score, with its interval."""
        with quietly():
            return self._table(a=fits).interval("a", level=level)

    def lead(self, a: list[Fit], b: list[Fit], level: float = 0.95) -> Comparison:
        """Return the score of `a` minus that of `b`, paired by fold."""
        with quietly():
            return self._table(a=a, b=b).difference("a", "b", level=level)


def scores_of(fits: list[Fit]) -> Array:
    """Return the validation score of each fit."""
    return np.array([fit.score for fit in fits])
