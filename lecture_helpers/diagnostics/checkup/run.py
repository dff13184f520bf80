"""`diagnose`: the course's diagnostics, run together on any model."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from ...evaluation.folds import rare_class_caution
from ...inputs import Seed
from .capacity import check_high_bias, check_high_variance
from .fits import quietly
from .leaks import check_duplicate_rows, check_group_leak, check_target_leak
from .optimiser import check_not_converged
from .report import Diagnosis, Finding, Reading, number
from .rows import FEWEST_COPIES, fingerprints
from .shift import check_distribution_shift
from .signal import check_majority_class, check_no_signal
from .study import MAX_ROWS, CannotCheck, Study

# Root causes first.
CHECKS: dict[str, Callable[[Study], Reading]] = {
    "target_leak": check_target_leak,
    "duplicate_rows": check_duplicate_rows,
    "group_leak": check_group_leak,
    "distribution_shift": check_distribution_shift,
    "no_signal": check_no_signal,
    "not_converged": check_not_converged,
    "majority_class": check_majority_class,
    "high_bias": check_high_bias,
    "high_variance": check_high_variance,
}
# For a root cause, the faults that it can imitate, which cannot be judged until it is mended.
_CAPACITY = ("high_bias", "high_variance")
_IMITATES = {
    "target_leak": ("no_signal", "majority_class", *_CAPACITY),
    "no_signal": ("not_converged", "majority_class", *_CAPACITY),
    "not_converged": ("majority_class", *_CAPACITY),
    "majority_class": _CAPACITY,
}
MOST_WARNINGS = 3


def run_check(study: Study, code: str) -> Reading:
    """Run one check. Its reading has the numbers whether or not it finds a fault."""
    study.model  # noqa: B018 - a model that cannot be fitted is an error, not a skipped check
    try:
        with quietly():
            return CHECKS[code](study)
    except (CannotCheck, ValueError) as reason:
        return Reading(str(reason).partition("\n")[0], ran=False)


def diagnose(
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
) -> Diagnosis:
    """Cross-validate a model, and look for the reason that its score is poor, or too good.

    The model is compared, on five shuffled folds, with a baseline that ignores the features and
    with a reference: the better of a linear model and a model of many trees. Shuffled folds do not
    suit forecasting.

    Parameters
    ----------
    estimator
        A scikit-learn classifier, regressor, pipeline or search. It is cloned, not changed.
    X : DataFrame, array, sparse matrix or list
        The training rows, in the form that the estimator takes.
    y : array-like of shape (n_samples,)
    groups : array-like of shape (n_samples,), optional
        The patient, customer or the like that each row belongs to. Folds keep groups together.
    X_test : optional
        Rows to compare with `X`. This does not use up a test set.
    y_test : array-like, optional
        Adds the score on `X_test`. That is a use of the test set, so leave it until the end.
    scoring : str or callable, optional
        As in scikit-learn. The default is accuracy or R², or a search's own scoring.
    max_rows : int
        A larger table is subsampled to about this many rows, and a note says so.
    n_jobs : int, optional
        The number of folds to fit at once.
    random_state : int, Generator or RandomState, optional
        Fixes the folds, the subsample, and any `random_state` that the estimator leaves open.

    Returns
    -------
    Diagnosis
        With `findings` (root cause first, and empty for a healthy model), `scores`, `skipped` and
        `notes`. Each finding has a `code`, `evidence`, `advice`, `lesson` and `columns`.

    Examples
    --------
    >>> from sklearn.datasets import make_circles
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = make_circles(300, noise=0.1, factor=0.5, random_state=0)
    >>> report = diagnose(LogisticRegression(), X, y, random_state=0)
    >>> [finding.code for finding in report.findings]
    ['high_bias']
    """
    study = Study(
        estimator,
        X,
        y,
        groups=groups,
        X_test=X_test,
        y_test=y_test,
        scoring=scoring,
        max_rows=max_rows,
        n_jobs=n_jobs,
        random_state=random_state,
    )
    return summarise(study)


def summarise(study: Study) -> Diagnosis:
    """Run every check that an earlier finding does not make pointless, and write the report."""
    findings: list[Finding] = []
    skipped, passed = {}, {}
    for code in CHECKS:
        causes = [found.code for found in findings if code in _IMITATES.get(found.code, ())]
        if causes:
            skipped[code] = f"cannot be judged until {causes[0]} is dealt with."
            continue
        result = run_check(study, code)
        if result.finding is not None:
            findings.append(result.finding)
        elif result.ran:
            passed[code] = result.evidence
        else:
            skipped[code] = result.evidence

    scores = {"model": study.interval(study.model)}
    last = study.estimator.steps[-1][1] if hasattr(study.estimator, "steps") else study.estimator
    labels = {"model": type(last).__name__, "baseline": "ignores the features"}
    notes = [*study.notes, *_warnings(study, findings)]
    with suppress(CannotCheck):  # the skipped checks give the reason
        scores["baseline"] = study.interval(study.baseline)
    with suppress(CannotCheck), quietly():
        scores["reference"] = study.interval(study.reference)
        labels["reference"] = study.reference_name
        notes += [
            f"Column {study.name_of(column)!r} nearly gives y away. The model does not read it, so "
            "the reference was denied it too."
            for column in study.set_aside
        ]
    if study.classify and (caution := rare_class_caution(study.y, accuracy=study.by_accuracy)):
        notes.append(caution)
    if scores["model"].low == scores["model"].high:
        notes.append("Every fold gave the same score. An interval of no width is not certainty.")
    test_score = _test_score(study)
    notes += _test_notes(study, test_score)
    sizes = len(study.y), study.n_folds
    return Diagnosis(
        findings, scores, skipped, tuple(notes), passed, study.measure, labels, *sizes, test_score
    )


def _warnings(study: Study, findings: list[Finding]) -> list[str]:
    """Give one note to each kind of warning that no finding accounts for."""
    explained = any(finding.code == "not_converged" for finding in findings)
    first: dict[type[Warning], str] = {}
    for fit in study.model:
        for category, message in fit.warned:
            if not (explained and issubclass(category, ConvergenceWarning)):
                first.setdefault(category, message)
    notes = [f"The model raised {kind.__name__}: {words}" for kind, words in first.items()]
    return notes[:MOST_WARNINGS]


def _test_score(study: Study) -> float | None:
    if study.y_test is None:
        return None
    with quietly():
        scores = [study.scorer(fit.model, study.X_test, study.y_test) for fit in study.model]
    return float(np.mean(scores))


def _test_notes(study: Study, score: float | None) -> list[str]:
    notes = []
    if score is not None:
        notes.append(
            f"On the test rows, the models fitted to the folds average {study.measure} "
            f"{number(score)}. That was a use of the test set: if you now change the model, its "
            "next test score is no longer an unbiased estimate."
        )
    if study.X_test is not None:
        known = pd.Series(fingerprints(study.X))
        seen = np.isin(fingerprints(study.X_test), known)
        # Where X repeats itself by chance, X_test will repeat it as often.
        if seen.mean() > 1.5 * known.duplicated(keep=False).mean() + FEWEST_COPIES:
            notes.append(
                f"{seen.sum():,} of the {len(seen):,} test rows are also in X, so a score on them "
                "may be too high."
            )
    return notes
