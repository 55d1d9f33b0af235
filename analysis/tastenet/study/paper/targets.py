"""Our scores against the targets that were fixed beforehand, and against published records."""

from typing import Any

from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.scores import LOWER_IS_BETTER
from tastenet.study.results import Results

KEYS = ("task", "dataset", "split", "model", "metric")


def measured(results: Results) -> list[dict[str, Any]]:
    """Each target that this study measures, with `ours` and `met`."""
    rows = []
    for target in results.plan["targets"]["networks"]:
        for trial in results.having(f"preference/{target['model']}", "scores/preference"):
            scores, rival = trial.scores("preference"), target.get("less")
            if (trial.dataset, trial.protocol["split"]) == (target["dataset"], "random") and (
                not rival or rival in scores
            ):
                arguments = (target["model"], rival, target["metric"])
                ours = (
                    scores.difference(*arguments) if rival else scores.get(target["model"], target["metric"])
                )
                rows.append(
                    {"less": None, **target, "data": trial.heading, "ours": ours, "met": _met(ours, target)}
                )
    return rows


def records(results: Results) -> list[dict[str, Any]]:
    """Each published record that records.csv has a score for."""
    table, rows = results.optional("records.csv"), []
    if table is None:
        return []
    for record in results.plan["targets"]["records"]:
        found = table[(table[[*KEYS]] == [record[key] for key in KEYS]).all(axis=1)]
        if len(found):
            ours = Estimate.of(found.iloc[0])
            row = {**record, "ours": ours, "met": _met(ours, record), "verdict": standing(ours, record)}
            rows.append({**row, "firm": survives_both_errors(row)})
    return rows


def standing(ours: Estimate, record: dict[str, Any]) -> str:
    """A record is beaten only if our whole interval is on its better side."""
    side = Estimate(*(part - record["published"] for part in vars(ours).values())).sign
    return {1: "beaten", -1: "not reached", 0: "neither beaten nor missed"}[side * _direction(record)]


def survives_both_errors(record: dict[str, Any]) -> bool:
    """Whether a record stays beaten if a figure from another split is as uncertain as ours."""
    ours, stretch = record["ours"], 1 if record["same_rows"] else 2**0.5
    wider = Estimate(*(ours.value + stretch * (part - ours.value) for part in vars(ours).values()))
    return standing(wider, record) == "beaten"


def _direction(target: dict[str, Any]) -> int:
    return -1 if target["metric"] in LOWER_IS_BETTER else 1


def _met(ours: Estimate, target: dict[str, Any]) -> bool:
    return (ours.value - target["target"]) * _direction(target) >= 0
