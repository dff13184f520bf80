"""What a scikit-learn `scoring` is called, and which values it can take."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Limits = tuple[float, float]
_SHARES = (
    "accuracy",
    "average_precision",
    "balanced_accuracy",
    "f1",
    "jaccard",
    "precision",
    "recall",
    "roc_auc",
)
# As the lessons write them.
_SHORT_NAMES = {
    "f1": "F1",
    "mean_absolute_error": "MAE",
    "r2": "R²",
    "roc_auc": "AUC",
    "root_mean_squared_error": "RMSE",
}


def as_scoring(scoring: Any, *, classify: bool) -> Any:
    """Require one name or callable. The default is accuracy or R²."""
    if scoring is None:
        return "accuracy" if classify else "r2"
    if not (isinstance(scoring, str) or callable(scoring)):
        raise TypeError(f"scoring must be one name or one callable, not {scoring!r}.")
    return scoring


def is_negated(scoring: Any) -> bool:
    """Tell whether a score is an error with a minus sign."""
    return isinstance(scoring, str) and scoring.startswith("neg_")


def measure_name(scoring: Any) -> str:
    """Name what is measured: for a negated error, the error itself."""
    name = scoring.removeprefix("neg_") if isinstance(scoring, str) else "score"
    return _SHORT_NAMES.get(name, name.replace("_", " "))


def score_name(scoring: Any) -> str:
    """Name the number that scikit-learn returns, with any minus sign."""
    return f"{'minus ' * is_negated(scoring)}{measure_name(scoring)}"


def score_limits(scoring: Any, *, classify: bool) -> Limits:
    """Return the range that a score cannot leave, as far as its name tells."""
    name = str(as_scoring(scoring, classify=classify) if scoring is None else scoring)
    if name.startswith(_SHARES):
        return 0, 1
    return -np.inf, 0 if is_negated(name) else 1 if name == "r2" else np.inf


def check_scored(scores: ArrayLike, subject: str) -> None:
    """Require a finite score on every fold."""
    if not np.isfinite(scores).all():
        raise ValueError(
            f"{subject} has no finite score on some folds. The model may have diverged, or the "
            "measure may be undefined there, as AUC is with one class: use fewer folds, or "
            "stratified ones."
        )
