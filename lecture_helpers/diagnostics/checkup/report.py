"""What `diagnose` returns, as text and as HTML."""

import html
import textwrap
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...evaluation.estimates import Interval
from ..verdicts import LINE_WIDTH

# For each code, root causes first: what it means, and the lesson that explains it.
FAULTS = {
    "target_leak": ("One column gives the answer away", "04_data_exploration"),
    "duplicate_rows": ("Copies of rows inflate the score", "08_cross_validation"),
    "group_leak": ("Shuffled folds flatter the model", "08_cross_validation"),
    "distribution_shift": ("The test rows differ from the training rows", "01_holdout"),
    "no_signal": ("Nothing beats chance", "05_choosing_a_method"),
    "not_converged": ("The optimiser stopped early", "11_convergence"),
    "majority_class": ("Accuracy only reflects the common class", "02_precision_recall_f"),
    "high_bias": ("A more flexible model does clearly better", "10_learning_curves"),
    "high_variance": ("The model fits noise in its training rows", "10_learning_curves"),
}
_HEALTHY = "No findings. The checks that ran saw no fault, which is not proof that there is none."
_ORANGE, _GREEN = "#D55E00", "#009E73"


def _fill(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(text, LINE_WIDTH, initial_indent=first, subsequent_indent=rest)


def _box(body: str, colour: str) -> str:
    """Frame HTML in a see-through tint, which suits light and dark themes alike."""
    style = f"border-left:4px solid {colour};background-color:{colour}1a;padding:8px 12px"
    return f'<div style="{style};margin:8px 0">{body}</div>'


def _page(body: str) -> str:
    style = "line-height:1.5;font-size:14px;max-width:820px;overflow-wrap:anywhere"
    # The classes keep MathJax away from dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'


@dataclass(frozen=True, repr=False)
class Finding:
    """A fault: its `code`, the `evidence` in numbers, `advice`, and any `columns` to blame."""

    code: str
    evidence: str
    advice: str
    columns: tuple[Any, ...] = ()

    @property
    def title(self) -> str:
        """What the code means."""
        return FAULTS[self.code][0]

    @property
    def lesson(self) -> str:
        """The name of the notebook that explains the fault."""
        return FAULTS[self.code][1]

    def __repr__(self) -> str:
        details = (self.evidence, f"Try: {self.advice}", f"Lesson: {self.lesson}")
        return "\n".join([f"{self.code}: {self.title}.", *(_fill(d, "  ", "  ") for d in details)])

    def _html(self) -> str:
        return _box(
            f"<b>{self.title}</b> (<code>{self.code}</code>)<div>{html.escape(self.evidence)}</div>"
            f"<div><b>Try:</b> {html.escape(self.advice)}</div>"
            f"<div><b>Lesson:</b> {self.lesson}</div>",
            _ORANGE,
        )

    def _repr_html_(self) -> str:
        return _page(self._html())


@dataclass(frozen=True, repr=False)
class Reading:
    """What one check measured. The `evidence` gives numbers only, and never names a fault."""

    evidence: str
    finding: Finding | None = None
    ran: bool = True

    def __repr__(self) -> str:
        return _fill(self.evidence if self.ran else f"Not checked: {self.evidence}")


def reading(
    code: str, evidence: str, advice: str, *, found: Any, columns: tuple[Any, ...] = ()
) -> Reading:
    """Return a check's numbers, with a finding if the fault was `found`."""
    return Reading(evidence, Finding(code, evidence, advice, columns) if found else None)


def number(value: float) -> str:
    """Write a score to three digits or so, without an exponent if it is large."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if abs(value) > 1 or 1e-9 < abs(value) < 0.01 else f"{value:z.3f}"


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """The `findings`, root cause first, and the `scores` of the model, baseline and reference.

    `measure` names the score, and `labels` says what each model is. `skipped` gives the reason for
    each check that could not run, `passed` the numbers of each that found nothing, and `notes`
    whatever else you should know. `test_score` is the score on `X_test`, if `y_test` was given.
    """

    findings: list[Finding]
    scores: dict[str, Interval]
    skipped: dict[str, str]
    notes: tuple[str, ...]
    passed: dict[str, str]
    measure: str
    labels: dict[str, str]
    n_rows: int
    n_folds: int
    test_score: float | None = None

    def to_frame(self) -> pd.DataFrame:
        """Return the findings, one a row."""
        fields = ["code", "evidence", "advice", "lesson", "columns"]
        rows = [[getattr(finding, field) for field in fields] for finding in self.findings]
        return pd.DataFrame(rows, columns=fields)

    def _heading(self) -> str:
        return f"Cross-validated {self.measure} ({self.n_folds} folds, {self.n_rows:,} rows)"

    def _unchecked(self) -> list[str]:
        codes: dict[str, list[str]] = {}
        for code, reason in self.skipped.items():
            codes.setdefault(reason, []).append(code)
        return [f"{', '.join(names)}: {reason}" for reason, names in codes.items()]

    def __repr__(self) -> str:
        width = max(len(score.in_words()) for score in self.scores.values())
        lines = [f"{self._heading()}:"]
        for name, score in self.scores.items():
            lines.append(f"  {name:<11}{score.in_words():<{width}}  {self.labels[name]}")
        parts = ["\n".join(lines), *(map(repr, self.findings) if self.findings else [_HEALTHY])]
        for title, items in (("Not checked", self._unchecked()), ("Notes", self.notes)):
            if items:
                parts.append("\n".join([f"{title}:", *(_fill(i, "  ", "    ") for i in items)]))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left;padding:2px 16px 2px 4px">'
        rows = "".join(
            f"<tr>{cell}<b>{name}</b></td>{cell}{score.in_words()}</td>"
            f"{cell}{html.escape(self.labels[name])}</td></tr>"
            for name, score in self.scores.items()
        )
        body = (
            f"<b>{html.escape(self._heading())}</b>"
            f'<table style="margin:4px 0;color:inherit;font-size:inherit">{rows}</table>'
        )
        body += "".join(finding._html() for finding in self.findings) or _box(_HEALTHY, _GREEN)
        for title, items in (("Not checked", self._unchecked()), ("Notes", self.notes)):
            if items:
                body += f"<b>{title}</b>{_bullets(items)}"
        if self.passed:
            passed = _bullets([f"{code}: {words}" for code, words in self.passed.items()])
            body += f"<details><summary>Checks that found nothing</summary>{passed}</details>"
        return _page(body)


def _bullets(items: Any) -> str:
    listed = "".join(f"<li>{html.escape(item)}</li>" for item in items)
    return f'<ul style="margin:2px 0 8px">{listed}</ul>'
