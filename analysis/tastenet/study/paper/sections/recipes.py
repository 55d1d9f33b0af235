"""The replication: which of the five studies' claims hold."""

from collections.abc import Sequence

import pandas as pd

from tastenet.study.paper.claims import TOLERANCE_RULE, Verdict
from tastenet.study.paper.markup import Markdown, capital, counted, listing, titled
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
    several = len({row.study for row in rows}) > 1
    return Table(
        "claims",
        ["Claim", "Verdict", "Reported", "Ours"],
        [
            [
                f"{row.study}. " * several + row.claim,
                (capital(row.verdict) if row.counted else f"Check: {row.verdict}")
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
        again = results.plan["reported"]["notes"]["again"]
        rows = [row for row in judged if row in tried or (row.why_check == again and row.verdict in VERBS)]
        self.table = claims_table(rows) if tried else None
        self.tally, self.whose = tallied(tried), of_studies(tried)
        self.all_rows = pd.DataFrame(map(vars, judged))
        self.untested = why_untested([row for row in claims if row not in tried])
        self.checks_of_d = on_checks_of_d([row for row in judged if row.study == "D"])
        self.lacks_20m = "ml-20m" not in results.plan["datasets"]


def why_untested(claims: Sequence[Judged]) -> list[Markdown]:
    return [
        titled(f"{capital(of_studies(rows))}, {counted(len(rows), 'claim')}", reason)
        for reason in dict.fromkeys(row.reason for row in claims)
        if (rows := [row for row in claims if row.reason == reason])
    ]


def on_checks_of_d(checks: Sequence[Judged]) -> str:
    if not (verdicts := {row.verdict for row in checks if row.verdict in VERBS}):
        return ""
    agrees = "does agree" if verdicts == {Verdict.REPLICATES} else "does not wholly agree"
    return f"Our rebuild of D {agrees} with the figures of others who followed it."
