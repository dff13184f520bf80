"""Checks for a model that falls short of the reference: too stiff, or too free."""

import numpy as np

from ...evaluation.splits import Fold
from ...evaluation.subsets import growing_subsets
from .report import Reading, number, reading
from .study import Study, scores_of

# The least shortfall worth a finding, as a share of the way from the baseline to a perfect score.
LEAST_SHORTFALL = 0.1
# The level of the interval that must exclude zero. Only one side of it matters.
LEVEL = 0.9


def falls_short(study: Study) -> bool:
    """Tell whether the reference leads the model by a margin that is both sure and large."""
    least = LEAST_SHORTFALL * study.room
    lead = study.lead(study.reference, study.model, LEVEL)
    # One disastrous fold widens the interval, though it makes the case no weaker.
    always = (scores_of(study.reference) - scores_of(study.model)).min() >= least / 2
    return lead.value >= least and bool(lead.low > 0 or (always and study.n_folds >= 5))


def _compare(study: Study) -> tuple[str, bool]:
    """Return the evidence, and whether the gap is the larger part of the shortfall."""
    validation, reference = scores_of(study.model).mean(), scores_of(study.reference).mean()
    evidence = (
        f"The model has {study.measure} {number(study.training_score)} on its training rows and "
        f"{number(validation)} on held-out rows. The reference ({study.reference_name}) has "
        f"{number(reference)} on held-out rows, a lead of "
        f"{study.lead(study.reference, study.model, LEVEL).in_words('+')}."
    )
    return evidence, study.training_score - validation > reference - study.training_score


def check_high_bias(study: Study) -> Reading:
    """Does the reference do better on new rows than the model does even on its training rows?"""
    evidence, mostly_gap = _compare(study)
    return reading(
        "high_bias",
        evidence,
        "Lower the penalty, scale or engineer the features, or use a more flexible model. More "
        "rows alone will not help, since the model does poorly even on those it has seen.",
        found=not mostly_gap and falls_short(study),
    )


def check_high_variance(study: Study) -> Reading:
    """Does the model do well on its training rows, and worse than the reference on new ones?"""
    evidence, mostly_gap = _compare(study)
    if not (mostly_gap and falls_short(study)):
        return Reading(evidence)
    advice = "Raise the penalty, simplify the model, use fewer features, or average many models."
    try:
        fewer = study.cross_validate(study.estimator, study.X, _quarter_folds(study))
    except ValueError:  # too few rows for this model
        return reading("high_variance", evidence, advice, found=True)
    evidence += f" With a quarter of the rows, the model has {number(scores_of(fewer).mean())}."
    if study.lead(study.model, fewer, LEVEL).low > 0:
        advice += " More rows have been helping, so collect more if you can."
    return reading("high_variance", evidence, advice, found=True)


def _quarter_folds(study: Study) -> list[Fold]:
    rng, labels = np.random.default_rng(study.seed), study.y if study.classify else None
    folds = []
    for train, held_out in study.folds:
        (rows,) = growing_subsets(
            train, [len(train) // 4], labels=labels, groups=study.units, random_state=rng
        )
        folds.append((rows, held_out))
    return folds
