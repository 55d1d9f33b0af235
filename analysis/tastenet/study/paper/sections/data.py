"""The data sets of the paper."""

from collections.abc import Collection

from tastenet.evaluation.bootstrap import DRAWS
from tastenet.study.paper.markup import count, joined, listing
from tastenet.study.paper.sections.price import OTHER_DOMAINS
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results, TrialResults

LABELS = {
    "genome": "genres, decades, Tag Genome",
    "tags": "genres, decades, users’ tags",
    "genres": "genres, decades",
    "own": "attributes",
}
NOTES = {
    "genome": "We have only an excerpt of it, mostly films of 1995, joined to the ratings of MovieLens 10M.",
    "ml-1m": "MovieLens 1M has no tags of its own, and borrows those of 10M.",
    "sample": "This build uses a small sample from the R package dslabs, which has no tags. "
    "The published paper uses larger releases that do.",
    "survey": "The survey is a small table of classroom ratings that one of the rebuilt studies uses.",
}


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
        self.has_genome = any(results.data(trial.dataset).facts["kind"] == "genome" for trial in trials)
        self.genome_counts = (
            "With the genome, the counts are of the films that it covers and the users "
            "who rated enough of them." * self.has_genome
        )
        untimed_10m = "ml-10m" in described and not results.data("ml-10m").facts["timestamps"]
        self.notes = notes_on(described, untimed_10m, results.plan["absent"])
        self.has_other_domains = any(name in described for name in OTHER_DOMAINS)
        protocol = results.trials[0].protocol
        self.least_ratings, self.holdout = protocol["min_user_ratings"], protocol["holdout"]
        self.margin, self.resamples = results.plan["labels"]["band"], DRAWS


def notes_on(datasets: Collection[str], untimed_10m: bool, absent: Collection[str]) -> str:
    return joined(
        *(note for name, note in NOTES.items() if name in datasets),
        "Our copy of 10M lacks the release’s timestamps, so no model uses time there." * untimed_10m,
        f"This build lacked the optional data of {listing(absent)}." * bool(absent),
    )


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
