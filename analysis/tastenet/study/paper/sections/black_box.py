"""The appendix on the black box: published records, rerun peers, the ablation, and speed."""

import re
from collections.abc import Sequence

import pandas as pd

from tastenet.errors import LeftOut
from tastenet.study.names import name_of
from tastenet.study.paper import wording
from tastenet.study.paper.markup import (
    NO_VALUE,
    Markdown,
    capital,
    counted,
    escape,
    interval,
    joined,
    listing,
    number,
    quoted,
)
from tastenet.study.paper.records import Ablation, Record, Run, ablations, records
from tastenet.study.paper.tables import Table
from tastenet.study.paper.timings import Timing, timings
from tastenet.study.results import Results

INGREDIENTS = {
    "sittings": "Periods shorter than a day",
    "time": "All periods of time",
    "implicit": "Who rated what",
    "characteristics": "Labels",
    "demographics": "Demographics",
    "ordinal": "Each user’s thresholds for stars",
    "own_noise": "A noise level for each user and film",
}
DATASETS = {"ml-100k": "100K", "ml-1m": "1M", "ml-10m": "10M"}
SPLITS = {"given": "u1", "random": "random", "temporal": "by time"}


def records_table(found: Sequence[Record]) -> Table:
    return Table(
        "records",
        ["Task", "Published", "Its source", "Ours, same inputs", "Ours is", "With more inputs"],
        [
            [
                record.comparison.name,
                number(record.published.value, 4),
                f"{record.published.method}, {record.published.kind}",
                interval(record.ours, 4),
                record.verdict,
                number(record.extra.score.value, 4) if record.extra else NO_VALUE,
            ]
            for record in found
        ],
    )


def standing(found: Sequence[Record]) -> str:
    """Only figures from research count as records."""
    research = [record.verdict for record in found if record.is_research]
    if len(research) > 1 and set(research) == {"better"}:
        return f"Ours is better than {wording.out_of(len(research), len(research))} figures from research."
    words = {"better": "better than", "level": "level with", "worse": "worse than"}
    parts = [
        f"{phrase} {research.count(verdict)}" for verdict, phrase in words.items() if verdict in research
    ]
    return (
        f"Of the {counted(len(research), 'figure')} from research, ours is {listing(parts)}."
        if research
        else ""
    )


class Records:
    def __init__(self, results: Results) -> None:
        if not (found := records(results)):
            raise LeftOut("this build has no runs under the published protocols")
        self.table, self.standing = records_table(found), standing(found)
        self.notes = [_note(record) for record in found]
        rows = [
            [
                record.comparison.name,
                name_of(peer.model),
                number(peer.score.value, 4),
                interval(peer.difference, 4, sign=True),
                peer.verdict,
                _budget(peer, record),
            ]
            for record in found
            for peer in record.peers
        ]
        header = ["Task", "Peer", "Its score", "Minus ours", "Ours is", "Seconds: peer, ours"]
        self.peers = Table("peers", header, rows)


def _budget(peer: Run, record: Record) -> str:
    return f"{number(peer.seconds, 0)}, {number(record.seconds, 0)}"


def _note(record: Record) -> Markdown:
    task, published = record.comparison, record.published
    parts = [
        f"Same inputs: {task.equal}.",
        f"More inputs: {task.extra}." * bool(record.extra),
        task.note,
        "The figure is from a transcription of its source." * published.transcribed,
        f"Our goal of {number(task.target)} was {'met' if record.met else 'missed'}."
        * (record.met is not None),
    ]
    return Markdown(f"**{escape(task.name)}** [@{published.source}]. {escape(' '.join(filter(None, parts)))}")


class Ingredients:
    def __init__(self, results: Results) -> None:
        if not (found := ablations(results)):
            raise LeftOut("this build has no ablation")
        used = [name for name in INGREDIENTS if any(name in each.without for each in found)]
        rows = [
            [
                INGREDIENTS[name],
                *(
                    interval(each.without[name].difference, 4, sign=True)
                    if name in each.without
                    else NO_VALUE
                    for each in found
                ),
            ]
            for name in used
        ]
        self.table = Table("ablation", ["Removed", *map(_where, found)], rows)
        self.sittings = listing(
            f"{wording.effect_on(each.without['sittings'].difference, 'RMSE')} ({_where(each)})"
            for each in found
            if "sittings" in each.without
        )


def _where(ablation: Ablation) -> str:
    return f"{DATASETS.get(ablation.dataset, ablation.dataset)}, {SPLITS.get(ablation.split, ablation.split)}"


class Speed:
    def __init__(self, results: Results) -> None:
        if not (found := timings(results)):
            raise LeftOut("this build has no benchmarks")
        self.machine = f"{counted(found[0].cores, 'core')} ({found[0].processor})"
        self.caveats = timing_caveats(found, results.optional("benchmarks.csv"))
        self.met, self.goals = sum(each.met for each in found), len(found)
        rows = [
            [
                capital(each.work),
                DATASETS.get(each.dataset, each.dataset),
                re.sub(r"^[0-9a-f]{7}\b", "our previous release", each.peer),
                number(each.seconds, 2 if each.seconds >= 0.01 else 4),
                number(each.peer_seconds, 2),
                f"{each.target:g}×, {'met' if each.met else 'missed'}",
            ]
            for each in found
        ]
        self.table = Table("speed", ["Work", "Data from", "Peer", "Ours (s)", "Peer (s)", "Goal"], rows)


def timing_caveats(goals: Sequence[Timing], table: pd.DataFrame | None) -> str:
    """From the rows with a goal, and all the rows of benchmarks.csv."""
    if table is None:
        return ""
    once = int((table.dropna(subset=["target", "speedup"])["repeats"] == 1).sum())
    faster = [
        f"Against {peer}, a faster peer, we would miss the goal for {quoted(goal.work)}."
        for goal in goals
        if goal.met
        for peer in table.loc[(table["stage"] == goal.stage) & (table["speedup"] < goal.target), "peer"]
    ]
    return joined(f"We timed {wording.out_of(once, len(goals))} only once." * bool(once), *faster)
