"""Each figure that the originals report, beside ours, with its verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.paper import measures
from tastenet.study.paper.claims import SIZE_TOLERANCE, TESTED, Claim, Reported, Size, Study, Verdict
from tastenet.study.paper.markup import interval, number
from tastenet.study.results import Results, TrialResults


@dataclass(frozen=True)
class Judged:
    """`reason` says why there is no verdict, or what may explain a difference.

    A row that is not `counted` is a check on our rebuild, and `why_check` says why it is no claim.
    """

    study: str
    claim: str
    reported: str
    tolerance: str
    ours: str
    verdict: Verdict
    reason: str
    counted: bool
    why_check: str


def judge_claims(results: Results) -> list[Judged]:
    """Claims and checks, in the order of config/reported.yaml."""
    reported, rows = Reported(**results.plan["reported"]), []
    for letter, study in reported.studies.items():
        trial = _nearest_trial(results, study)
        for claim in study.claims:
            try:
                if trial is None:
                    raise LeftOut(results.why_not(study.step))
                found, reason = _measure(claim, trial), _why_not_comparable(study, trial)
            except LeftOut as cause:
                ours, verdict, reason = "–", Verdict.LEFT_OUT, f"Left out because {cause}."
            else:
                ours = _ours(found, claim.digits)
                verdict = Verdict.NOT_COMPARABLE if reason else claim.verdict(found)
                reason = reason or (reported.notes[claim.note] if claim.note else "")
            why_check = reported.notes[claim.check] if claim.check else ""
            texts = (letter, claim.claim, _reported(claim), claim.tolerance, ours)
            rows.append(Judged(*texts, verdict, reason, not claim.check, why_check))
    return rows


def tally(judged: Iterable[Judged]) -> Counter[Verdict]:
    """The verdicts of the claims. Checks never count."""
    return Counter(row.verdict for row in judged if row.counted)


def tested(judged: Iterable[Judged]) -> list[Judged]:
    """The claims that this study's data could test."""
    return [row for row in judged if row.counted and row.verdict in TESTED]


def claims_frame(results: Results) -> pd.DataFrame:
    """replication.csv: the rows of those originals that the study runs."""
    studies = Reported(**results.plan["reported"]).studies
    planned = {step for trial in results.trials for step in trial.spec["steps"]}
    rows = [vars(row) for row in judge_claims(results) if studies[row.study].step in planned]
    return pd.DataFrame(rows, columns=list(Judged.__annotations__))


def entry(results: Results, study: str, **wanted: Any) -> Claim:
    """The study's first claim with these fields, for a section that quotes it."""
    claims = Reported(**results.plan["reported"]).studies[study].claims
    return next(
        claim for claim in claims if all(getattr(claim, key) == value for key, value in wanted.items())
    )


def _nearest_trial(results: Results, study: Study) -> TrialResults | None:
    """A comparable trial if there is one, or else one on the original's data set, or else the first."""
    return min(
        results.having(study.step),
        key=lambda trial: (bool(_why_not_comparable(study, trial)), trial.dataset != study.dataset),
        default=None,
    )


def _measure(claim: Claim, trial: TrialResults) -> list[Estimate] | str:
    for step in claim.needs:
        trial.step(step).required()
    if claim.scores is None:
        return getattr(measures, claim.measure)(trial, *claim.given)
    task, models, metrics = claim.scores
    for step in [*(f"{task}/{model}" for model in models), f"scores/{task}"]:
        trial.step(step).required()
    return [trial.scores(task).get(model, metric) for model in models for metric in metrics]


def _why_not_comparable(study: Study, trial: TrialResults) -> str:
    if trial.dataset != study.dataset or study.ratings not in (None, trial.facts["ratings"]):
        return study.other_data or f"We ran this on {trial.label}, and compare only on the original's data."
    if any(trial.protocol[key] != value for key, value in (study.protocol or {}).items()):
        return "Our split is not the original's."
    if study.size:
        scored = trial.scores("preference").result.facts
        if not study.size.is_near(ours := Size(users=scored["users"], rows=scored["n"])):
            return (
                f"We scored {ours.rows:,} rows of {ours.users:,} users, and compare only within "
                f"{SIZE_TOLERANCE:.0%} of the original's {study.size.rows:,} and {study.size.users:,}."
            )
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
