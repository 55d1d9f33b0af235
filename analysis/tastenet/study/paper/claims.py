"""What the five originals report, and the one rule by which each figure gets its verdict."""

from enum import StrEnum
from typing import Any, Literal

from tastenet.evaluation.bootstrap import Estimate
from tastenet.features.labels import Task
from tastenet.settings import StrictSettings

SHARE_TOLERANCE = 0.01
STARS_TOLERANCE = 0.005
RELATIVE_TOLERANCE = 0.01
SIZE_TOLERANCE = 0.1
TOLERANCE_RULE = (
    f"A tolerance depends only on the kind of figure: {SHARE_TOLERANCE} for a share or a score that runs up "
    f"to 1, {STARS_TOLERANCE} for a figure in stars, {RELATIVE_TOLERANCE:.0%} of any other number, and none "
    "for a name or a direction. We set this rule after seeing our first results."
)
ROUNDING = 1e-9  # so that an interval which ends on the edge of a tolerance is inside it


class Verdict(StrEnum):
    REPLICATES = "replicates"
    INCONCLUSIVE = "inconclusive"
    FAILS = "fails"
    NOT_COMPARABLE = "not comparable"
    LEFT_OUT = "left out"


TESTED = (Verdict.REPLICATES, Verdict.INCONCLUSIVE, Verdict.FAILS)  # from best to worst


class Claim(StrictSettings):
    """config/reported.yaml explains the fields."""

    claim: str
    kind: Literal["share", "stars", "amount", "exact"]
    reported: list[float] | float | str | None = None
    between: tuple[float, float] | None = None
    shown: str | None = None
    digits: int = 4
    scores: tuple[Task, list[str], list[str]] | None = None
    measure: str = ""
    needs: tuple[str, ...] = ()
    given: tuple[Any, ...] = ()
    note: str | None = None
    check: str | None = None

    @property
    def values(self) -> list[Any]:
        return self.reported if isinstance(self.reported, list) else [self.reported]

    @property
    def tolerance(self) -> str:
        return f"{RELATIVE_TOLERANCE:.0%}" if self.kind == "amount" else f"{self._margin(0):g}"

    def verdict(self, ours: list[Estimate] | str) -> Verdict:
        """A claim of several figures replicates if all do, and fails if any does."""
        if isinstance(ours, str):
            return Verdict.REPLICATES if ours == self.reported else Verdict.FAILS
        targets = [self.between] if self.between else [(value, value) for value in self.values]
        if len(targets) != len(ours):
            return Verdict.FAILS
        verdicts = (
            judge(estimate, low - self._margin(low), high + self._margin(high))
            for estimate, (low, high) in zip(ours, targets, strict=True)
        )
        return max(verdicts, key=TESTED.index)

    def _margin(self, figure: float) -> float:
        amount = RELATIVE_TOLERANCE * abs(figure)
        return {"share": SHARE_TOLERANCE, "stars": STARS_TOLERANCE, "amount": amount, "exact": 0}[self.kind]


class Size(StrictSettings):
    users: int
    rows: int

    def is_near(self, ours: "Size") -> bool:
        pairs = ((ours.users, self.users), (ours.rows, self.rows))
        return all(abs(count - reported) <= SIZE_TOLERANCE * reported for count, reported in pairs)


class Study(StrictSettings):
    source: str
    dataset: str | None
    step: str
    claims: list[Claim]
    other_data: str | None = None
    ratings: int | None = None
    size: Size | None = None
    protocol: dict[str, Any] | None = None


class Reported(StrictSettings):
    studies: dict[str, Study]
    notes: dict[str, str]


def judge(ours: Estimate, low: float, high: float) -> Verdict:
    """Replicates if our interval is within low to high; fails if it is wholly outside, or missing."""
    low, high = low - ROUNDING, high + ROUNDING
    if low <= ours.low and ours.high <= high:
        return Verdict.REPLICATES
    return Verdict.INCONCLUSIVE if ours.high >= low and ours.low <= high else Verdict.FAILS
