"""The replication table: each reported claim, our figure, and a verdict by one rule."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

import pandas as pd

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.settings import StrictSettings
from tastenet.study.paper import measures
from tastenet.study.paper.markup import Markdown, escape, interval, listing, number, table
from tastenet.study.results import Results, TrialResults

REPLICATES, FAILS, INCONCLUSIVE = "replicates", "fails", "inconclusive"
NOT_COMPARABLE, LEFT_OUT = "not comparable", "left out"
RECIPES = {
    "A": "the original network",
    "B": "user neighbours",
    "C": "the hybrid recommender",
    "D": "regularised biases",
    "E": "baseline predictors",
}
COLUMNS = ["study", "claim", "reported", "tolerance", "ours", "verdict", "reason"]
ROUNDING = 1e-9  # so that an interval which ends on the edge of a tolerance is inside it


class Claim(StrictSettings):
    """config/reported.yaml explains the fields."""

    claim: str
    tolerance: float
    reported: list[float] | float | str | None = None
    between: tuple[float, float] | None = None
    shown: str | None = None
    digits: int = 4
    scores: tuple[str, list[str], list[str]] | None = None
    measure: str = ""
    needs: tuple[str, ...] = ()
    given: tuple[Any, ...] = ()
    note: str | None = None
    untestable: str | None = None

    @property
    def values(self) -> list[Any]:
        return self.reported if isinstance(self.reported, list) else [self.reported]

    def verdict(self, ours: list[Estimate] | str) -> str:
        """A claim of several figures replicates if all do, and fails if any does."""
        if isinstance(ours, str):
            return REPLICATES if ours == self.reported else FAILS
        targets = [self.between] if self.between else [(value, value) for value in self.values]
        if len(targets) != len(ours):
            return FAILS
        verdicts = {
            judge(estimate, low - self.tolerance, high + self.tolerance)
            for estimate, (low, high) in zip(ours, targets, strict=True)
        }
        return min(verdicts, key=[FAILS, INCONCLUSIVE, REPLICATES].index)


def judge(ours: Estimate, low: float, high: float) -> str:
    """Replicates if our interval is within low to high; fails if it is wholly outside, or missing."""
    low, high = low - ROUNDING, high + ROUNDING
    if low <= ours.low and ours.high <= high:
        return REPLICATES
    return INCONCLUSIVE if ours.high >= low and ours.low <= high else FAILS


def claims(results: Results) -> pd.DataFrame:
    """One row a claim, as text. `reason` says why there is no verdict, or what may explain a difference."""
    reported, rows = results.plan["reported"], []
    for letter, study in reported["studies"].items():
        trial = results.first(study["step"])
        for claim in (Claim(**entry) for entry in study["claims"]):
            try:
                if trial is None:
                    raise LeftOut(results.why_not(study["step"]))
                ours = _measure(claim, trial)
            except LeftOut as reason:
                outcome = ["–", LEFT_OUT, f"Left out because {reason}."]
            else:
                why = _why_not_comparable(study, trial)
                verdict = NOT_COMPARABLE if why else claim.verdict(ours)
                outcome = [_ours(ours, claim.digits), verdict, why or reported["notes"].get(claim.note, "")]
            tolerance = f"{claim.tolerance:f}".rstrip("0").rstrip(".")
            rows.append([letter, claim.claim, _reported(claim), tolerance, *outcome])
    return pd.DataFrame(rows, columns=COLUMNS)


def tally(judged: pd.DataFrame) -> str:
    """ "3 replicate, 1 fails and 2 are not comparable"."""
    plurals = {REPLICATES: "replicate", FAILS: "fail"}
    parts = []
    for verdict in (REPLICATES, FAILS, INCONCLUSIVE, NOT_COMPARABLE, LEFT_OUT):
        if count := (judged["verdict"] == verdict).sum():
            one = verdict if verdict in plurals else f"is {verdict}"
            parts.append(f"{count} {one if count == 1 else plurals.get(verdict, f'are {verdict}')}")
    return listing(parts)


def tested(judged: pd.DataFrame) -> pd.DataFrame:
    return judged[judged["verdict"].isin([REPLICATES, FAILS, INCONCLUSIVE])]


def by_recipe(judged: pd.DataFrame) -> str:
    """How many tested claims replicate: "1 of 1 for user neighbours and 3 of 4 for the hybrid"."""
    return listing(
        f"{(verdicts == REPLICATES).sum()} of {len(verdicts)} for {RECIPES[study]}"
        for study, verdicts in tested(judged).groupby("study")["verdict"]
    )


def untested_recipes(judged: pd.DataFrame) -> list[str]:
    return [name for study, name in RECIPES.items() if study not in set(tested(judged)["study"])]


def claims_table(judged: pd.DataFrame, caption: str) -> Markdown:
    """The table, followed by its reasons as lettered notes."""
    letters = dict(zip(judged.loc[judged["reason"] != "", "reason"].unique(), ascii_lowercase, strict=False))
    rows = [
        [
            f"{row.study}. {row.claim}",
            row.reported,
            row.tolerance,
            row.ours,
            f"{row.verdict}\u00a0({letters[row.reason]})" if row.reason else row.verdict,
        ]
        for row in judged.itertuples()
    ]
    notes = " ".join(f"**({letter})**\u00a0{escape(reason)}" for reason, letter in letters.items())
    body = table("replication", caption, ["Study and claim", "Reported", "±", "Ours", "Verdict"], rows)
    return Markdown(f"{body}\n{notes}\n")


def entry(results: Results, study: str, **wanted: Any) -> Claim:
    """The study's first claim with these fields, for an appendix that quotes it."""
    found = (Claim(**values) for values in results.plan["reported"]["studies"][study]["claims"])
    return next(
        claim for claim in found if all(getattr(claim, key) == value for key, value in wanted.items())
    )


def _measure(claim: Claim, trial: TrialResults) -> list[Estimate] | str:
    if claim.untestable:
        raise LeftOut(claim.untestable)
    for step in claim.needs:
        trial.step(step).required()
    if claim.scores is None:
        return getattr(measures, claim.measure)(trial, *claim.given)
    task, models, metrics = claim.scores
    for step in [*(f"{task}/{model}" for model in models), f"scores/{task}"]:
        trial.step(step).required()
    return [trial.scores(task).get(model, metric) for model in models for metric in metrics]


def _why_not_comparable(study: dict[str, Any], trial: TrialResults) -> str:
    if study["dataset"] is None:
        return study["other_data"]
    if trial.dataset != study["dataset"] or study.get("ratings") not in (None, trial.facts["ratings"]):
        return f"We ran this on {trial.label}, and compare only on the original's data set."
    if any(trial.protocol[key] != value for key, value in study.get("protocol", {}).items()):
        return "Our split is not the original's."
    return ""


def _reported(claim: Claim) -> str:
    if claim.shown or isinstance(claim.reported, str):
        return claim.shown or str(claim.reported)
    return _several(claim.values, claim.digits)


def _ours(ours: list[Estimate] | str, digits: int) -> str:
    """Several figures share one interval, as wide as the widest of theirs."""
    if isinstance(ours, str):
        return ours
    values = _several([estimate.value for estimate in ours], digits)
    reach = max(max(estimate.high - estimate.value, estimate.value - estimate.low) for estimate in ours)
    if not reach > 0:
        return values
    return interval(ours[0], digits) if len(ours) == 1 else f"{values} (±{number(reach, digits)})"


def _several(values: Sequence[float], digits: int) -> str:
    shown = [number(value, digits) for value in values]
    return "–" if set(shown) == {"–"} else "; ".join(shown)
