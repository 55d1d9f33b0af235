"""The replication: which of the five studies' claims hold."""

from collections.abc import Sequence

import pandas as pd

from tastenet.study.paper.claims import TOLERANCE_RULE, Verdict
from tastenet.study.paper.markup import capital, counted, listing
from tastenet.study.paper.replication import Judged, judge_claims, tally, tested
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results

VERBS = {
    Verdict.REPLICATES: ("replicates", "replicate"),
    Verdict.FAILS: ("fails", "fail"),
    Verdict.INCONCLUSIVE: ("is inconclusive", "are inconclusive"),
}


def tallied(rows: Sequence[Judged]) -> str:
    """ "3 replicate, 1 fails and 2 are inconclusive"."""
    counts = tally(rows)
    return listing(
        f"{counts[verdict]} {verbs[counts[verdict] > 1]}"
        for verdict, verbs in VERBS.items()
        if counts[verdict]
    )


def of_studies(rows: Sequence[Judged]) -> str:
    letters = sorted({row.study for row in rows})
    return f"{'study' if len(letters) == 1 else 'studies'} {listing(letters)}"


def claims_table(rows: Sequence[Judged]) -> Table:
    notes = list(dict.fromkeys(row.reason for row in rows if row.reason))
    return Table(
        "claims",
        ["Claim", "Verdict", "Reported", "Ours"],
        [
            [
                f"{row.study}. {row.claim}",
                capital(row.verdict)
                + (f"\u00a0({chr(ord('a') + notes.index(row.reason))})" if row.reason else ""),
                row.reported,
                row.ours,
            ]
            for row in rows
        ],
        failed=[place for place, row in enumerate(rows) if row.verdict == Verdict.FAILS],
        notes=notes,
    )


class Replication:
    def __init__(self, results: Results) -> None:
        judged = judge_claims(results)
        claims, tried = [row for row in judged if row.counted], tested(judged)
        self.claims, self.tested, self.rule = len(claims), len(tried), TOLERANCE_RULE
        self.table = claims_table(tried) if tried else None
        self.tally, self.whose = tallied(tried), of_studies(tried)
        self.all_rows = pd.DataFrame(map(vars, judged))
        untested = [row for row in claims if row not in tried]
        self.untested = [
            (f"{capital(of_studies(rows))}, {counted(len(rows), 'claim')}.", reason)
            for reason in dict.fromkeys(row.reason for row in untested)
            if (rows := [row for row in untested if row.reason == reason])
        ]
        self.a_at_its_size = "ml-20m" in results.plan["datasets"]
        retried = results.plan["reported"]["notes"]["again"]
        self.retried = [
            (row.claim[0].lower() + row.claim[1:], VERBS[row.verdict][0], row.ours)
            for row in judged
            if row.why_check == retried and row.verdict in VERBS
        ]
        checks = [row for row in judged if row.study == "D"]
        self.d_agrees = bool(checks) and all(row.verdict == Verdict.REPLICATES for row in checks)
