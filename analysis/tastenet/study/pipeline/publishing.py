"""Copies a study's results to results/published, and compares a later run with them.

python -m tastenet.study.pipeline.publishing publish|verify STUDY
"""

import json
import re
import shutil
import sys
from pathlib import Path

import pandas as pd

from tastenet.errors import InputError
from tastenet.store import Result, staged, to_json
from tastenet.study.paper import findings, targets
from tastenet.study.paper.markup import interval, number
from tastenet.study.results import Results

PUBLISHED = Path("results/published")
FILES = ("paper.pdf", "paper.html", "metrics.csv", "records.csv", "benchmarks.csv")
README_FIGURES = {"dags": "taste-dag.svg"}
README_MODELS = ["network", "movie_mean", "movie_mean_lean", "named_network", "taste_network", "boosting"]
KEYS = ["task", "dataset", "split", "model", "metric"]
# Another processor rounds differently, which sends a sampler or a tree down another path.
TOLERANCE = 0.002
SHARE_OF_INTERVAL = 0.25


def fingerprints(results: Results) -> dict[str, str]:
    return {name: results.data(name).facts["content"] for name in results.plan["datasets"]}


def publish(results: Results) -> None:
    for name in FILES:
        if not (results.folder / name).exists():
            raise InputError(
                f"{results.folder / name} is missing. Run make records, make bench and make paper first."
            )
    with staged(PUBLISHED) as folder:
        folder.mkdir()
        for name in FILES:
            shutil.copyfile(results.folder / name, folder / name)
        for module, name in README_FIGURES.items():
            (folder / name).write_text(
                Result.load(results.folder / "figures" / module).texts[name], encoding="utf-8"
            )
        built_from = {
            "study": results.plan["study"],
            "seed": results.plan["seed"],
            "inputs": fingerprints(results),
        }
        (folder / "inputs.json").write_text(to_json(built_from) + "\n", encoding="utf-8")
    readme = Path("README.md")
    text = readme.read_text(encoding="utf-8")
    for name, rows in _headlines(results).items():
        table = "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])
        text = re.sub(rf"(?s)(<!-- {name} -->\n).*?(<!-- end -->)", rf"\g<1>{table}\n\g<2>", text)
    with staged(readme) as file:
        file.write_text(text, encoding="utf-8")


def _headlines(results: Results) -> dict[str, list[list[str]]]:
    trials = results.having("preference/boosting")
    records = [
        [row["name"], number(row["published"], 4), interval(row["ours"], 4)]
        for row in targets.records(results)
    ]
    return {
        "accuracy": [
            ["Accuracy", *(trial.heading for trial in trials)],
            *findings.comparison(trials, "preference", README_MODELS, "accuracy"),
        ],
        "records": [["Task", "Published", "Ours"], *records],
    }


def compare(published: pd.DataFrame, fresh: pd.DataFrame, comparable: set[str]) -> pd.DataFrame:
    """Every row of either table, with an `outcome`: agrees, differs, missing, new or not comparable."""
    rows = published.merge(fresh, "outer", KEYS, suffixes=("_published", ""), indicator="side")
    allowed = (SHARE_OF_INTERVAL * (rows["high_published"] - rows["low_published"])).clip(lower=TOLERANCE)
    agrees = ((rows["value"] - rows["value_published"]).abs() <= allowed) & (rows["n"] == rows["n_published"])
    outcome = agrees.map({True: "agrees", False: "differs"})
    outcome[rows["side"] == "left_only"], outcome[rows["side"] == "right_only"] = "missing", "new"
    outcome[~rows["dataset"].isin(comparable)] = "not comparable"
    return rows[[*KEYS, "value_published", "value"]].assign(outcome=outcome)


def verify(results: Results) -> bool:
    """Passes if some rows are comparable, and all of those agree."""
    before = json.loads((PUBLISHED / "inputs.json").read_text(encoding="utf-8"))
    same = {name for name, sums in fingerprints(results).items() if before["inputs"].get(name) == sums}
    rows = compare(pd.read_csv(PUBLISHED / "metrics.csv"), pd.read_csv(results.folder / "metrics.csv"), same)
    if len(listed := rows[rows["outcome"] != "agrees"]):
        print(listed.to_string(index=False))
    counts = rows["outcome"].value_counts()
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    if "not comparable" in counts:
        print("A row is not comparable when its data set was built from other inputs, by checksum.")
    return "agrees" in counts and not {"differs", "missing"} & set(counts.index)


if __name__ == "__main__":
    action, study = sys.argv[1], Results(Path("results", sys.argv[2]))
    try:
        if action == "publish":
            publish(study)
        elif not verify(study):
            sys.exit(1)
    except (InputError, OSError) as error:
        sys.exit(f"tastenet: {error}")
