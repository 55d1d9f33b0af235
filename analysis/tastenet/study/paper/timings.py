"""What benchmarks.csv says: each timed stage beside the peer that its goal is set against."""

from dataclasses import dataclass

import pandas as pd

from tastenet.study.results import Results


@dataclass(frozen=True)
class Timing:
    """`speedup` is the peer's time over ours. `as_good` says whether our result was, within a tolerance."""

    stage: str
    work: str
    dataset: str
    peer: str
    seconds: float
    peer_seconds: float
    speedup: float
    target: float
    as_good: bool
    cores: int
    processor: str

    @property
    def met(self) -> bool:
        return self.as_good and self.speedup >= self.target


def timings(results: Results) -> list[Timing]:
    """The rows that have a goal, in the file's order."""
    table = results.optional("benchmarks.csv")
    return [] if table is None else timings_of(table)


def timings_of(table: pd.DataFrame) -> list[Timing]:
    table = table.assign(as_good=table["quality_ok"], work=table.get("work", table["stage"]))
    rows = table.dropna(subset=["target", "speedup"])[list(Timing.__dataclass_fields__)]
    return [Timing(*row) for row in rows.itertuples(index=False)]
