"""What the manuscript was built from, and what it had to leave out."""

import platform
import subprocess
from importlib.metadata import distributions

import pandas as pd

from tastenet.bundle import ROOT
from tastenet.study.names import ANALYSES, name_of
from tastenet.study.paper.markup import listing, quoted
from tastenet.study.pipeline.loading import read_yaml
from tastenet.study.results import Results, TrialResults

TASKS = {
    "preference": "likes and dislikes",
    "preference3": "three classes",
    "rating": "ratings",
    "like": "high ratings",
    "like_no3": "high ratings",
    "ranking": "lists",
}
NOT_IN_THE_REPORT = ("network_reported", "original", "taste_reading")
SPLITS = {
    "temporal": "the test on later ratings",
    "random_matched": "the twin of the test on later ratings",
    "loo": "study B’s small table",
}


class Provenance:
    def __init__(self, results: Results) -> None:
        self.study, self.seed, self.code = results.plan["study"], results.plan["seed"], code(commit())
        self.left_out = left_out(results)
        inputs = {
            name: sha256
            for dataset in results.plan["datasets"]
            for name, sha256 in results.data(dataset).facts["inputs"].items()
        }
        self.inputs = pd.DataFrame(inputs.items(), columns=["input", "sha256"])
        self.has_files, self.repacked = (
            bool(inputs),
            repacked(inputs, read_yaml("config/config.yaml")["checksums"]),
        )
        versions = {package.name: package.version for package in distributions()}
        self.software = pd.DataFrame(
            [("Python", platform.python_version()), *sorted(versions.items())], columns=["package", "version"]
        )


def repacked(inputs: dict[str, str], official: dict[str, str]) -> str:
    others = [name for name, sha256 in official.items() if inputs.get(f"{name}.zip", sha256) != sha256]
    return (
        f"Our archives of {listing(others)} are not the official ones, so their checksums differ."
        if others
        else ""
    )


def code(commit: str | None) -> str:
    return f"that of commit {commit}" if commit else "an installed copy, with no commit on record"


def commit() -> str | None:
    """None for an installed copy: the repository around it, if any, is not this project's."""
    if not (ROOT / ".git").exists():
        return None

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True).stdout.strip()

    changed = git("status", "--porcelain", "--untracked-files=no", "--", ".", ":!results", ":!*.md")
    return git("rev-parse", "--short=12", "HEAD") + " with uncommitted changes" * bool(changed)


def left_out(results: Results) -> list[str]:
    """A sentence for each reason: what was left out, and why."""
    by_reason: dict[str, list[str]] = {}
    for trial in results.trials:
        if results.plan["own"] and trial.protocol["split"] == "loo":
            continue  # study B's small table, which the report never mentions
        where = "" if results.plan["own"] else f" on {trial.label}"
        undated = (
            trial.protocol["split"] == "temporal" and not results.data(trial.dataset).facts["timestamps"]
        )
        for reason, what in _gaps(trial).items():
            reason = "the ratings have no dates" if undated else reason
            by_reason.setdefault(reason, []).extend(name + where for name in what)
    return [
        results.nouns.reworded(f"We left out {listing(dict.fromkeys(what))}, because {reason}.")
        for reason, what in by_reason.items()
    ]


def _gaps(trial: TrialResults) -> dict[str, list[str]]:
    """What each reason cost this trial. A task that lost every model is named in place of them."""
    tasks: dict[str, list[str]] = {}
    steps: dict[str, list[str]] = {}
    for path in trial.spec["steps"]:
        group, _, name = path.partition("/")
        if trial.study.plan["own"] and name in NOT_IN_THE_REPORT:
            continue
        if group in (*TASKS, "analyses") and (reason := trial.step(path).left_out):
            if group in TASKS and not trial.step(f"scores/{group}"):
                tasks.setdefault(reason, []).append(f"the prediction of {TASKS[group]}")
            else:
                titled = quoted(trial.study.nouns.reworded(name_of(name)))
                steps.setdefault(reason, []).append(titled if group in TASKS else ANALYSES.get(name, titled))
    whole = SPLITS.get(trial.protocol["split"]) if not any(map(trial.scores, TASKS)) else None
    return {reason: [whole] if whole else what for reason, what in (steps | tasks).items()}
