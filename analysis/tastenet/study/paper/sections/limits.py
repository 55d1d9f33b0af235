"""The limits of the paper, as far as they apply to this study's data and splits."""

from collections.abc import Sequence

from tastenet.study.paper.markup import joined, listing
from tastenet.study.results import Results, TrialResults
from tastenet.study.traits import STEP

# The network was revised after its holdout scores on these were seen, with `repeat` at 0.
SEEN_BEFORE_REVISION = ("genome", "ml-1m", "ml-10m")


class Limits:
    def __init__(self, results: Results) -> None:
        kinds = {trial.facts["kind"] for trial in results.having("history")}
        self.has_tags, self.has_genome = "tags" in kinds, "genome" in kinds
        self.has_excerpt = "genome" in results.plan["datasets"]
        self.splits_since_revision = splits_since_revision(results.having(STEP))


def splits_since_revision(trials: Sequence[TrialResults]) -> str:
    """Which holdouts the revision cannot have seen. Empty if it has no bearing on these trials."""
    seen = [
        trial
        for trial in trials
        if trial.dataset in SEEN_BEFORE_REVISION and trial.protocol["split"] == "random"
    ]
    fresh = [trial.label for trial in seen if trial.protocol["repeat"]]
    stale = [trial.label for trial in seen if not trial.protocol["repeat"]]
    return joined(
        f"The main results on {listing(fresh)} therefore come from a fresh split of the same ratings."
        * bool(fresh),
        f"This build draws no fresh split of {listing(stale)}, which may flatter the network there."
        * bool(stale),
    )
