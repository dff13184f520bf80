"""Checks for a score that is too good: a telltale column, copies, and groups split across folds."""

import numpy as np
from scipy import sparse

from ...inputs import Array, listing
from .fits import Fit, flexible_model, simple_model
from .report import Reading, number, reading
from .rows import FEWEST_COPIES, join_units, share_copied
from .study import CannotCheck, Study, scores_of
from .suspects import error_left, gives_away

# A leak is a column that the others together cannot approach: they leave this many times its
# error, and at least this much more.
TIMES_WORSE, MORE_ERROR = 3, 0.03
# Columns that leave less than this are removed together, in case one is a copy of another.
NEARLY_EXACT = 0.02
# What a small tree leaves of the target, given a copy of it.
EXACT = 0.003
FEWEST_ROWS = 40
# The least inflation worth a finding, as a share of the way from the baseline to a perfect score.
LEAST_INFLATION = 0.05


def check_target_leak(study: Study) -> Reading:
    """Does one column predict the target almost perfectly, and far better than all the others?"""
    if len(study.y) < FEWEST_ROWS:
        raise CannotCheck(f"with fewer than {FEWEST_ROWS} rows, a column can match y by luck.")
    suspects = {c: left for c, left in study.suspects.items() if c not in study.set_aside}
    if not suspects:
        return Reading("The model reads none of the columns that say most about y.")
    best, left = next(iter(suspects.items()))
    evidence = (
        f"The most telling column is {study.name_of(best)!r}. Alone, it removes "
        f"{max(0, 1 - left):.1%} of the error of a blind guess."
    )
    if not gives_away(left, study.classes):
        return Reading(evidence)
    columns = [c for c, its in suspects.items() if c == best or its <= NEARLY_EXACT]
    others, n_classes = study.without(columns + study.set_aside), len(study.classes)
    if others.shape[1] == 0:
        raise CannotCheck("there are no other columns to compare the most telling one with.")
    rest = min(
        error_left(model, others, study.y, study.classes, study.folds)
        for _, model in (
            simple_model(others, n_classes),
            flexible_model(others, n_classes, study.seed),
        )
    )
    names = tuple(study.name_of(column) for column in columns)
    if len(names) > 1:
        evidence += f" So, or nearly, does each of {listing(np.array(names[1:], dtype=object))}."
    return reading(
        "target_leak",
        f"{evidence} All the other columns together remove {max(0, 1 - rest):.1%}.",
        f"Find out when and how {names[0]!r} was recorded. If it will not be known at the moment "
        "of prediction, drop it and diagnose again. The numbers alone cannot settle that.",
        found=rest >= max(TIMES_WORSE * left, left + MORE_ERROR) or _is_copy(study, best, left),
        columns=names,
    )


def _is_copy(study: Study, column: int, left: float) -> bool:
    """Tell whether a column is the target by another name: a leak, however good the others are."""
    if not study.classify:
        return left < EXACT
    values = study.numbers[:, np.flatnonzero(study.encoder.sources_ == column)]
    values = values.toarray() if sparse.issparse(values) else values
    return left < EXACT and len(np.unique(values, axis=0)) == len(study.classes)


def _refit(study: Study, units: Array | None) -> list[Fit]:
    return study.cross_validate(study.estimator, study.X, study.split(units))


def _inflated(study: Study, leaky: list[Fit], honest: list[Fit]) -> bool:
    # The two sets of folds cannot be paired. But they validate on the same rows, so most of the
    # noise in each mean is shared, and the full interval would be far too strict.
    score, honestly = scores_of(leaky).mean(), study.interval(honest, level=0.7)
    return bool(score > honestly.high and score - honestly.value >= LEAST_INFLATION * study.room)


def check_duplicate_rows(study: Study) -> Reading:
    """Does the model score higher when copies of a row may fall on both sides of a split?"""
    share = share_copied(study.copies)
    evidence = (
        f"{round(share * len(study.y)):,} of {len(study.y):,} rows ({share:.1%}) repeat an earlier "
        "row, apart from repeats that chance explains."
    )
    if share < FEWEST_COPIES:
        return Reading(evidence)
    shuffled = _refit(study, None)
    apart = study.model if study.groups is None else _refit(study, study.copies)
    return reading(
        "duplicate_rows",
        f"{evidence} Shuffled folds give {study.measure} {number(scores_of(shuffled).mean())}, and "
        f"folds that keep copies together give {study.interval(apart).in_words()}.",
        "Drop the copies before you split, and find the step that made them, such as a join or "
        "oversampling. The scores in this report already keep copies together.",
        found=_inflated(study, shuffled, apart),
    )


def check_group_leak(study: Study) -> Reading:
    """Does the model score higher when a group's rows may fall on both sides of a split?"""
    if study.groups is None:
        raise CannotCheck("no groups were given.")
    shuffled = _refit(study, join_units(study.copies, None))
    return reading(
        "group_leak",
        f"The rows come from {len(np.unique(study.groups)):,} groups. Shuffled folds give "
        f"{study.measure} {number(scores_of(shuffled).mean())}, and folds that keep groups "
        f"together give {study.interval(study.model).in_words()}.",
        "If the model will meet new groups, split by group everywhere: the test set, the folds and "
        "any search (GroupKFold). The scores in this report already keep groups together.",
        found=_inflated(study, shuffled, study.model),
    )
