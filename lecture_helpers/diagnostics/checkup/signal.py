"""Checks for a score that means little: nothing to learn, or only the common class learnt."""

from typing import Any

import numpy as np
from scipy.stats import rankdata

from ...evaluation.auc import auc_interval
from ...evaluation.estimates import Interval
from ...inputs import Array
from .capacity import falls_short
from .fits import Fit, class_scores, take
from .report import Reading, number, reading
from .study import CannotCheck, Study, scores_of

# Three models each get a try at beating chance, so each is held to a stricter level.
LEVEL = 0.99
# An AUC this high that is still within reach of chance shows a lack of rows, not of signal.
PROMISING = 0.75
# Accuracy is uninformative if one class has this share of the rows, and the model finds at most
# this share of the others and gets at most this share of the way from the baseline to 1.
COMMON, MOST_FOUND, MOST_GAINED = 0.75, 0.25, 0.1
# A model whose AUC trails the reference's by this much has more wrong than its threshold.
WORSE_RANKING = 0.05


def ranking(study: Study, fits: list[Fit], X: Any) -> Interval:
    """Return the AUC of held-out predictions, which shows signal that accuracy can hide.

    Several classes are each ranked against the rest. A quantity is split at its median.
    """
    if study.classify:
        truth = study.y[:, None] == study.classes
    else:
        middle = np.median(study.y)
        truth = (study.y > middle if middle < study.y.max() else study.y == middle)[:, None]
    ranks = np.zeros(truth.shape)
    for fit, (_, held_out) in zip(fits, study.folds, strict=True):
        rows = take(X, held_out)
        if study.classify:
            scores = class_scores(fit.model, rows, study.classes)
        else:
            scores = np.reshape(fit.model.predict(rows), (-1, 1))
        ranks[held_out] = (rankdata(scores, axis=0) - 0.5) / len(held_out)
    if truth.shape[1] == 2:
        truth, ranks = truth[:, 1], ranks[:, 1]
    return auc_interval(truth.ravel(), ranks.ravel(), method="newcombe", level=LEVEL)


def _best_ranking(study: Study) -> Interval:
    found = (ranking(study, fits, study.rival_numbers) for fits in study.rivals.values())
    return max(found, key=lambda auc: auc.value)


def check_no_signal(study: Study) -> Reading:
    """Does the model or either rival beat chance, by the score or by the order of the rows?"""
    auc = max(_best_ranking(study), ranking(study, study.model, study.X), key=lambda a: a.value)
    if auc.low <= 0.5 and auc.value >= PROMISING:
        raise CannotCheck(f"there are too few rows to tell an AUC of {auc.in_words()} from chance.")
    leads = (study.lead(fits, study.baseline, LEVEL) for fits in (study.model, study.reference))
    # A guess can beat a constant on measures such as F1, so the score counts only where it cannot.
    by_score = not study.classify and any(lead.low > 0 for lead in leads)
    model, reference, baseline = (
        number(scores_of(fits).mean()) for fits in (study.model, study.reference, study.baseline)
    )
    task = "the classes" if study.classify else "high values of y from low ones"
    return reading(
        "no_signal",
        f"The model has {study.measure} {model}, the reference {reference} and the baseline "
        f"{baseline}. The best of the models tried separates {task} with AUC {auc.in_words()}, "
        "where chance gives 0.5.",
        "Check that the rows of X and y still match, after any sort, shuffle or merge. If they do, "
        "look for better features, or more rows if the interval is wide. Tuning will not help.",
        found=auc.low <= 0.5 and not by_score,
    )


def _predictions(study: Study) -> Array:
    predicted = np.empty_like(study.y)
    for fit, (_, held_out) in zip(study.model, study.folds, strict=True):
        predicted[held_out] = np.ravel(fit.model.predict(take(study.X, held_out)))
    return predicted


def check_majority_class(study: Study) -> Reading:
    """Is the accuracy that of always naming the common class, though the rest can be ranked?"""
    if not study.classify:
        raise CannotCheck("it applies only to classifiers.")
    counts = np.unique(study.y, return_counts=True)[1]
    common, share = study.classes.tolist()[counts.argmax()], counts.max() / counts.sum()
    right, rare = _predictions(study) == study.y, study.y != common
    evidence = (
        f"Always predicting {common!r} is right for {share:.1%} of the rows, and the model for "
        f"{right.mean():.1%}. It finds {right[rare].sum():,} of the {rare.sum():,} rows of another "
        f"class ({right[rare].mean():.1%})."
    )
    idle = right[rare].mean() <= MOST_FOUND and right.mean() - share <= MOST_GAINED * (1 - share)
    if not (study.by_accuracy and share >= COMMON and idle):
        return Reading(evidence)
    own, best = ranking(study, study.model, study.X), _best_ranking(study)
    poor_model = own.value < best.value - WORSE_RANKING and falls_short(study)
    return reading(
        "majority_class",
        f"{evidence} Its scores rank the rows with AUC {own.in_words()}, and the reference's with "
        f"{best.value:.2f}.",
        'Judge it by a measure that sees the rare class, such as scoring="average_precision" or '
        '"balanced_accuracy". Then choose the threshold from the costs of the two mistakes, or '
        'set class_weight="balanced".',
        found=max(own.low, best.low) > 0.5 and not poor_model,
    )
