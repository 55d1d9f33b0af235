"""Publishing a study, and comparing a later run with it."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tastenet.errors import InputError
from tastenet.imports import imported_names, source_of
from tastenet.store import Result, write_text
from tastenet.study.pipeline.loading import read_yaml
from tastenet.study.pipeline.plan import Plan
from tastenet.study.pipeline.publishing import PUBLISHED, README, SOURCES, compare, publish, verify
from tastenet.study.results import Results

TEXT = "Top\n<!-- example -->\nold\n<!-- end -->\nMiddle\n<!-- records -->\n<!-- end -->\n"


def table(**values):
    rows = [{"dataset": name[0], "model": name[2:], "value": value} for name, value in values.items()]
    return pd.DataFrame(rows).assign(task="t", split="s", metric="m", low=0.49, high=0.51, n=9)


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    README.write_text(TEXT)
    folder = Path("results/study")
    for source in SOURCES.values():
        write_text(folder / (f"{source}/one.csv" if source == "tables" else source), source)
    (folder / "tables/.snakemake_timestamp").touch()
    table(a_majority=0.5).to_csv(folder / "metrics.csv", index=False)
    Result({"content": "checksum"}).save(Path("data"))
    plan = {"study": "study", "seed": 1, "datasets": {"a": {"folder": str(tmp_path / "data")}}}
    (folder / "plan.json").write_text(json.dumps(plan))
    return Results(folder)


def test_what_is_published_verifies_until_a_score_changes(results, capsys):
    publish(results, {"example": r"*Heat* \1 \g<0>", "records": "| a |\n"})
    expected = TEXT.replace("old", r"*Heat* \1 \g<0>").replace("records -->\n", "records -->\n| a |\n")
    assert README.read_text() == expected
    assert (PUBLISHED / "frontier.svg").read_text() == "figures/frontier-all.svg"
    assert [file.name for file in (PUBLISHED / "tables").iterdir()] == ["one.csv"]
    assert verify(results) and "Identical: 1." in capsys.readouterr().out
    table(a_majority=0.5005).to_csv(results.folder / "metrics.csv", index=False)
    assert verify(results) and "Identical: 0." in capsys.readouterr().out
    table(a_majority=0.51).to_csv(results.folder / "metrics.csv", index=False)
    assert not verify(results)


def test_nothing_is_published_if_a_part_is_missing(results):
    with pytest.raises(InputError, match="no <!-- accuracy -->"):
        publish(results, {"example": "new", "accuracy": "new"})
    (results.folder / "explore.html").unlink()
    with pytest.raises(InputError, match=r"explore\.html is missing"):
        publish(results, {"example": "new"})
    assert README.read_text() == TEXT and not PUBLISHED.exists()


def test_verification_tells_agreement_from_difference_and_from_other_inputs():
    published = table(a_biases=0.5, a_boosting=0.5, a_gone=0.5, b_biases=0.5)
    rows = compare(published, table(a_biases=0.503, a_boosting=0.503, a_new=0.5, b_biases=0.9), {"a"})
    assert list(rows["outcome"]) == ["differs", "agrees", "missing", "new", "not comparable"]


@pytest.mark.parametrize(
    ("metric", "near", "far"),
    [("rmse", 0.1, 0.15), ("auc", 0.4, 0.6), ("ece", 0.8, 1), ("auc_seed_sd", 1.2, 1.4), ("novelty", 2, 3)],
)
def test_a_samplers_score_may_move_by_its_metrics_share_of_the_interval(metric, near, far):
    published, *fresh = (
        table(a_boosting=0.5 + 0.02 * share).assign(metric=metric) for share in (0, near, far)
    )
    assert [compare(published, rows, {"a"})["outcome"].item() for rows in fresh] == ["agrees", "differs"]


def test_the_wider_tolerances_go_to_the_models_that_sample(results):
    steps = [step for trial in Plan({"study": "reference"}).trials.values() for step in trial.steps.values()]
    samplers = {"tastenet.models.factors.fitting", "tastenet.models.traits.fitting", "interpret.glassbox"}
    sampling = {
        step.name for step in steps if step.task and samplers & set(imported_names(source_of(step.module)))
    }
    assert sampling == set(read_yaml("config/tolerances.yaml")["sampling_models"])
