"""Subsets and folds of rows that stay representative when the table is sorted by label."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection

from ..inputs import Array, Seed, as_column, as_count, as_generator, as_seed, check_aligned
from ..plurals import counted

# The positions of the training rows and of the validation rows.
Fold = tuple[Array, Array]

# Whole numbers with more distinct values than this are read as a quantity, such as a price.
MOST_NUMERIC_CLASSES = 20


def looks_like_classes(y: Array) -> bool:
    """Tell class labels from a quantity to be predicted."""
    if y.dtype.kind not in "iuf":
        return True
    distinct = np.unique(y)
    few = len(distinct) <= min(MOST_NUMERIC_CLASSES, max(2, len(y) // 2))
    return few and bool((distinct == np.round(distinct)).all())


def split_rows(
    y: Array, n_held_out: int, *, stratify: bool | None = None, random_state: Seed = None
) -> tuple[Array, Array]:
    """Return shuffled positions of the rows kept and held out, by default stratified if classes."""
    if not 0 < n_held_out < len(y):
        raise ValueError(f"Holding out {n_held_out} of {len(y)} rows leaves one part empty.")
    if stratify is None:
        stratify = looks_like_classes(y)
    if stratify:
        classes, counts = np.unique(y, return_counts=True)
        if counts.min() < 2:
            raise ValueError(
                f"Class {classes.tolist()[counts.argmin()]!r} has only one row, so it cannot be in "
                "both parts. Drop or merge that class, or pass stratify=False."
            )
        if min(n_held_out, len(y) - n_held_out) < len(classes):
            raise ValueError(
                f"Holding out {n_held_out} of {len(y)} rows leaves no room for all {len(classes)} "
                "classes in both parts. Change the size, or pass stratify=False."
            )
    kept, held_out = model_selection.train_test_split(
        np.arange(len(y)),
        test_size=n_held_out,
        stratify=y if stratify else None,
        random_state=as_seed(random_state),
    )
    return kept, held_out


def keeps_groups(cv: Any) -> bool:
    """Tell whether a splitter reads `groups`. One from outside scikit-learn is trusted to."""
    if not type(cv).__module__.startswith("sklearn."):
        return hasattr(cv, "split")
    return bool(cv.get_metadata_routing().consumes("split", ["groups"]))


def make_folds(
    cv: Any,
    X: Any,
    y: Any,
    groups: Any,
    *,
    classify: bool,
    shuffle: bool = True,
    random_state: Seed = None,
) -> list[Fold]:
    """Check the data and fix the folds once, so that every model or value meets the same ones."""
    target = as_column(y, "y") if np.ndim(y) < 2 or np.shape(y)[1] == 1 else None
    check_aligned(X=X, y=y)
    if groups is not None:
        as_column(groups, "groups")
        check_aligned(X=X, groups=groups)
    if cv is None or np.isscalar(cv):
        n_splits = as_count(5 if cv is None else cv, "cv", minimum=2)
        stratify = classify and target is not None
        if stratify:
            _check_class_sizes(np.asarray(target), n_splits)
        name = f"{'Stratified' * stratify}{'Group' * (groups is not None)}KFold"
        seed = as_seed(random_state) if shuffle else None
        cv = getattr(model_selection, name)(n_splits, shuffle=shuffle, random_state=seed)
    elif groups is not None and hasattr(cv, "split") and not keeps_groups(cv):
        raise ValueError(
            f"{type(cv).__name__} ignores groups, so they would leak across folds. Use a group "
            "splitter such as GroupKFold, or give cv as a number."
        )
    folds = list(model_selection.check_cv(cv).split(X, y, groups))
    if not folds:
        raise ValueError("cv gives no splits. A generator of splits can be used only once.")
    return folds


def deal_folds(units: Array, labels: Array | None, n_folds: int, random_state: Seed) -> list[Fold]:
    """Deal out shuffled groups in turn, class by class. A group counts as its rarest class.

    StratifiedGroupKFold is slow with many groups, and can leave a fold without a rare class.
    """
    unit = pd.factorize(units)[0]
    queue = as_generator(random_state).permutation(unit.max() + 1)
    if labels is not None:
        classes = pd.factorize(labels)[0]
        rank = pd.Series(np.bincount(classes)).rank(method="first").to_numpy()[classes]
        rarest = pd.Series(rank).groupby(unit).min().to_numpy()
        queue = queue[np.argsort(rarest[queue], kind="stable")]
    turn = np.argsort(queue)[unit] % n_folds
    return [(np.flatnonzero(turn != k), np.flatnonzero(turn == k)) for k in range(n_folds)]


def _check_class_sizes(y: Array, n_splits: int) -> None:
    classes, counts = np.unique(y, return_counts=True)
    if counts.min() < n_splits:
        raise ValueError(
            f"Class {classes.tolist()[counts.argmin()]!r} has {counted(counts.min(), 'row')}, "
            f"too few for {n_splits} folds. Use fewer folds or merge the class; if y is a "
            "quantity, use a regressor."
        )
