"""The data sets of the paper."""

from tastenet.evaluation.bootstrap import DRAWS
from tastenet.study.paper.markup import count, listing
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results, TrialResults

LABELS = {"genome": "Tag Genome", "tags": "users’ tags", "genres": "genres, decades", "own": "attributes"}


class Data:
    def __init__(self, results: Results) -> None:
        described = results.plan["datasets"]
        firsts = {trial.dataset: trial for trial in reversed(results.trials)}
        trials = [
            firsts[name] for name in described if name in firsts and described[name]["source"] != "corner"
        ]
        self.sets = Table(
            "data", ["Data", "Ratings", "Users", "Items", "Scale", "Labels"], [*map(_row, trials)]
        )
        self.has = set(described)
        self.kinds = {results.data(trial.dataset).facts["kind"] for trial in trials}
        self.untimed_10m = "ml-10m" in described and not results.data("ml-10m").facts["timestamps"]
        self.absent = listing(results.plan["absent"]) if results.plan["absent"] else ""
        protocol = results.trials[0].protocol
        self.least_ratings, self.holdout = protocol["min_user_ratings"], protocol["holdout"]
        self.margin, self.resamples = results.plan["labels"]["band"], DRAWS


def _row(trial: TrialResults) -> list[str]:
    data = trial.study.data(trial.dataset)
    whole = data.facts
    used = trial.facts if whole["kind"] == "genome" and trial.step("history") else whole
    labelled = whole["kind"] != "genres" or len(data.tables["characteristics"])
    return [
        trial.heading,
        *(count(used[size]) for size in ("ratings", "users", "movies")),
        "{:g} to {:g}".format(*whole["scale"]),
        LABELS[whole["kind"]] if labelled else "none",
    ]
