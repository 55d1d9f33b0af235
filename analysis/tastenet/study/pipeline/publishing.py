"""Copies a study's results to results/published, and compares a later run with them.

python -m tastenet.study.pipeline.publishing publish|verify STUDY
"""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from tastenet.errors import InputError
from tastenet.store import copy_whole, staged, to_json, write_text
from tastenet.study.pipeline.loading import read_yaml
from tastenet.study.results import Results

PUBLISHED, README = Path("results/published"), Path("README.md")
DOCUMENTS = ("paper.pdf", "paper.html", "explore.html", "tables")
# Not traits.csv: it lists the titles and tags of releases that may not be passed on.
TABLES = ("metrics.csv", "records.csv", "benchmarks.csv")
SOURCES = {name: name for name in (*DOCUMENTS, *TABLES)} | {"frontier.svg": "figures/frontier-all.svg"}
KEYS = ["task", "dataset", "split", "model", "metric"]


def fingerprints(results: Results) -> dict[str, str]:
    return {name: results.data(name).facts["content"] for name in results.plan["datasets"]}


def publish(results: Results, blocks: Mapping[str, str]) -> None:
    """`blocks` are the README's generated parts, by name. Nothing is written unless all of it can be."""
    for source in SOURCES.values():
        if not (results.folder / source).exists():
            raise InputError(
                f"{results.folder / source} is missing. Run make records, make bench and make paper first."
            )
    readme = with_blocks(README.read_text(encoding="utf-8"), blocks)
    built_from = {key: results.plan[key] for key in ("study", "seed")} | {"inputs": fingerprints(results)}
    with staged(PUBLISHED) as folder:
        for name, source in SOURCES.items():
            copy_whole(results.folder / source, folder / name)
        write_text(folder / "inputs.json", to_json(built_from) + "\n")
    write_text(README, readme)


def with_blocks(text: str, blocks: Mapping[str, str]) -> str:
    """Replaces what lies between <!-- name --> and the next <!-- end -->."""
    for name, block in blocks.items():
        if not (found := re.search(rf"(?s)<!-- {name} -->\n((?:(?!<!-- ).)*)<!-- end -->", text)):
            raise InputError(f"{README} has no <!-- {name} --> followed by <!-- end -->.")
        text = text[: found.start(1)] + block.strip() + "\n" + text[found.end(1) :]
    return text


def allowed_difference(published: pd.DataFrame) -> pd.Series:
    """How far another processor may move each score. config/tolerances.yaml gives the reasons."""
    tolerances = read_yaml("config/tolerances.yaml")
    metric = published["metric"].mask(published["metric"].str.endswith("_seed_sd"), "seed_sd")
    if_sampled = metric.map(tolerances["sampled_by_metric"]).fillna(tolerances["sampled"])
    share = if_sampled.where(published["model"].isin(tolerances["sampling_models"]), tolerances["others"])
    return ((published["high"] - published["low"]) * share).fillna(0).clip(lower=tolerances["at_least"])


def compare(published: pd.DataFrame, fresh: pd.DataFrame, comparable: set[str]) -> pd.DataFrame:
    """Every row of either table, with an `outcome`: agrees, differs, missing, new or not comparable."""
    published = published.assign(allowed=allowed_difference(published))
    rows = published.merge(fresh, "outer", KEYS, suffixes=("_published", ""), indicator="side")
    close = (rows["value"] - rows["value_published"]).abs() <= rows["allowed"]
    agrees = close & (rows["n"] == rows["n_published"])
    outcome = agrees.map({True: "agrees", False: "differs"})
    outcome[rows["side"] == "left_only"], outcome[rows["side"] == "right_only"] = "missing", "new"
    outcome[~rows["dataset"].isin(comparable)] = "not comparable"
    return rows[[*KEYS, "value_published", "value", "allowed"]].assign(outcome=outcome)


def verify(results: Results) -> bool:
    """Passes if some rows are comparable, and all of those agree."""
    before = json.loads((PUBLISHED / "inputs.json").read_text(encoding="utf-8"))
    same = {name for name, sums in fingerprints(results).items() if before["inputs"].get(name) == sums}
    rows = compare(pd.read_csv(PUBLISHED / "metrics.csv"), pd.read_csv(results.folder / "metrics.csv"), same)
    if len(listed := rows[rows["outcome"] != "agrees"]):
        print(listed.to_string(index=False))
    counts = rows["outcome"].value_counts()
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    identical = (rows["outcome"] == "agrees") & (rows["value"] == rows["value_published"])
    print(
        f"Identical: {identical.sum()}. Unchanged code on the same kind of processor leaves every score so."
    )
    if "not comparable" in counts:
        print("A row is not comparable when its data set was built from other inputs, by checksum.")
    return "agrees" in counts and not {"differs", "missing"} & set(counts.index)


if __name__ == "__main__":
    action, study = sys.argv[1], Results(Path("results", sys.argv[2]))
    try:
        if action == "publish":
            from tastenet.study.paper.readme import blocks

            publish(study, blocks(study))
        elif not verify(study):
            sys.exit(1)
    except (InputError, OSError) as error:
        sys.exit(f"tastenet: {error}")
