"""Which systems an ablation needs, and their scores on shared folds."""

from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.model_selection import cross_val_score

from ..evaluation.estimates import Comparison
from ..evaluation.folds import FoldScores, overlap_of, zero_width_allowed
from ..evaluation.scoring import check_scored, score_limits
from ..evaluation.splits import Fold
from ..inputs import check_choice
from ..parallel import parallel_map
from .ablation_parts import System
from .ablation_readings import NEGLIGIBLE, REQUIRED, UNCLEAR, Ablation, explain, read_effect

METHODS = ("leave-one-out", "add", "remove")
# The names of the parts that a system lacks.
Removed = tuple[str, ...]
# Makes the system that lacks these columns or steps.
Build = Callable[[list[Any]], System]


def _contrasts(names: Removed, method: str) -> dict[str, tuple[Removed, Removed]]:
    """For each part, return the system that has it and the one that does not."""
    if method == "add":
        return {name: (names[i + 1 :], names[i:]) for i, name in enumerate(names)}
    if method == "remove":
        return {name: (names[:i], names[: i + 1]) for i, name in enumerate(names)}
    return {name: ((), (name,)) for name in names}


def _label(removed: Removed) -> str:
    return f"without {' + '.join(removed)}" if removed else "full"


def _score(build: Build, y: Any, scoring: Any, job: tuple[list[Any], Fold]) -> float | Exception:
    """Score one system on one fold. Only the full system's failure is raised as it is."""
    members, fold = job
    estimator, X = build(members)
    try:
        return cross_val_score(estimator, X, y, cv=[fold], scoring=scoring, error_score="raise")[0]
    except Exception as error:
        if not members:
            raise
        return error


class Study:
    """The systems scored so far, and those that could not be run."""

    def __init__(
        self,
        build: Build,
        parts: Mapping[str, list[Any]],
        y: Any,
        folds: list[Fold],
        scoring: Any,
        n_jobs: int | None,
    ) -> None:
        estimator, _ = build([])
        if scoring is None and hasattr(estimator, "refit") and hasattr(estimator, "estimator"):
            scoring = getattr(estimator, "scoring", None)  # a dummy must use the search's measure
        self.parts, self.folds, self.scoring, self.n_jobs = parts, folds, scoring, n_jobs
        self.score = partial(_score, build, y, scoring)
        self.overlap = overlap_of(folds)
        self.limits = score_limits(scoring, classify=is_classifier(estimator))
        self.scores: dict[str, list[float]] = {}
        self.failures: dict[Removed, Exception] = {}

    def _measure(self, systems: list[Removed]) -> None:
        members = [[m for name in removed for m in self.parts[name]] for removed in systems]
        jobs = [(gone, fold) for gone in members for fold in self.folds]
        results = iter(parallel_map(self.score, jobs, "ablating", self.n_jobs))
        for removed in systems:
            scores = [next(results) for _ in self.folds]
            if errors := [score for score in scores if isinstance(score, Exception)]:
                self.failures[removed] = errors[0]
            else:
                check_scored(scores, f"The system {_label(removed)!r}")
                self.scores[_label(removed)] = scores

    def _table(self) -> FoldScores:
        frame = pd.DataFrame(self.scores).rename_axis("fold")
        return FoldScores(frame, self.overlap, self.scoring, self.limits)

    def _effect(self, present: Removed, absent: Removed) -> Comparison:
        with zero_width_allowed():  # the explanation says so, and names the part
            return self._table().difference(_label(present), _label(absent))

    def _default_tolerance(self) -> float:
        if self.limits[1] == 1:
            return 0.01
        return float(f"{abs(np.mean(self.scores['full'])) / 100:.1g}") or 0.01

    def run(
        self, method: str, tolerance: float | None, advice: str, *, lenient: bool = False
    ) -> Ablation:
        """Score and read every part. If `lenient`, leave-one-out survives a system that fails."""
        check_choice(method, "method", METHODS)
        if tolerance is not None and not (isinstance(tolerance, Real) and 0 < tolerance < np.inf):
            raise ValueError(f"tolerance must be a positive change of score, not {tolerance!r}.")
        contrasts, one_by_one = _contrasts(tuple(self.parts), method), method == "leave-one-out"
        self._measure(list(dict.fromkeys([(), *(s for pair in contrasts.values() for s in pair)])))
        if self.failures and not (lenient and one_by_one):
            removed = min(self.failures, key=len)
            error = self.failures[removed]
            cause = str(error).strip().partition("\n")[0][:200]
            raise ValueError(
                f"The model cannot run without {' and '.join(map(repr, removed))} "
                f"({type(error).__name__}: {cause}). {advice}"
            ) from error
        tolerance = self._default_tolerance() if tolerance is None else float(tolerance)
        effects = {
            name: self._effect(*pair)
            for name, pair in contrasts.items()
            if pair[1] not in self.failures
        }
        readings = {
            name: read_effect(effects[name], tolerance) if name in effects else REQUIRED
            for name in contrasts
        }
        quiet = tuple(name for name in readings if readings[name] in (NEGLIGIBLE, UNCLEAR))
        together = None
        if one_by_one and len(quiet) > 1:
            self._measure([quiet])
            together = None if quiet in self.failures else self._effect((), quiet)
        words = explain(effects, readings, together, method, tolerance)
        return Ablation(*words, effects, readings, self._table(), method, tolerance, together)
