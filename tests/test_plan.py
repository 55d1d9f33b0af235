import errno
import re
from pathlib import Path

import pandas as pd
import pytest

from tastenet.bundle import PACKAGE
from tastenet.errors import InputError
from tastenet.store import staged
from tastenet.study.pipeline import code
from tastenet.study.pipeline.job import job
from tastenet.study.pipeline.plan import Plan
from tastenet.study.pipeline.publishing import compare

FLOW = [
    "data",
    "features",
    "models",
    "evaluation",
    "analyses",
    "figures",
    "paper",
    "recommend",
    "pipeline",
    "commands",
]


@pytest.fixture(autouse=True)
def empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"sead": 3}, "Unknown setting sead. Did you mean seed?"),
        ({"labels": {"bnad": 1}}, "Unknown setting labels.bnad"),
        (
            {"models": {"preference": {"network": {"max_parent": 3}}}},
            "network.max_parent. Did you mean max_parents?",
        ),
        ({"models": {"preference": {"netwrok": {}}}}, "netwrok, which does not exist"),
        ({"features": {"compatibility": {"funnel": {"candidate": 3}}}}, "funnel.candidate"),
        ({"analyses": {"structures": {"resample": 3}}}, "Did you mean resamples?"),
        ({"protocols": {"study_a": {"holdout": 2}}}, "Bad setting protocols.study_a.holdout"),
        ({"trials": {"sample": {"experiments": ["study_z"]}}}, "unknown experiment: study_z"),
        ({"trials": {"sample": {"settings": {"features/signal": {}}}}}, "Did you mean features/signals?"),
        ({"study": "refrence"}, "There is no study refrence"),
        ({"study": "../x"}, "cannot name a study"),
        ({"study": "published", "ratings": "a.csv"}, "cannot name a study"),
        ({"study": "sample", "ratings": "a.csv"}, "has its own ratings"),
        ({"study": "mine", "ratings": "a.csv"}, "no such file"),
        ({"movies": "a.csv"}, "add ratings=FILE"),
    ],
)
def test_a_mistake_in_the_configuration_is_refused(overrides, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Plan(overrides)


def test_only_a_leaky_name_may_see_the_holdout():
    Path("peek.py").write_text("TASKS = ('rating',)\nNEEDS = ('holdout',)\npredict = print\n")
    with pytest.raises(InputError, match="asks for the holdout"):
        Plan({"extra_models": ["peek.py"]})


def test_the_reference_study_downloads_what_is_missing_and_names_its_stand_ins():
    Path("data/raw/ml-10M100K").mkdir(parents=True)
    plan = Plan({"study": "reference"})
    assert plan.sources["genome"].downloads == ["ml-25m"]
    assert plan.sources["genome"].spec["excerpt"]
    assert plan.trials["survey"].dataset == "corner"
    assert plan.trials["genome"].steps["preference/network_learned"].needs == [
        "features/compatibility",
        "preference/network",
    ]


def test_imports_run_against_the_flow_of_data_only():
    wrong = []
    for file in PACKAGE.rglob("*.py"):
        for used in code.imported(file):
            own, other = (
                path.relative_to(PACKAGE).as_posix().removeprefix("study/").partition("/")[0]
                for path in (file, used)
            )
            if own in FLOW and other in FLOW and FLOW.index(other) > FLOW.index(own):
                wrong.append((file.name, used.name))
        assert not re.search(r"^\s*(import|from) snakemake", file.read_text(), re.MULTILINE)
    assert wrong == []


def test_a_full_disk_is_named_and_leaves_the_old_file():
    Path("result").write_text("whole")
    with pytest.raises(SystemExit, match="The disk is full"), job("log"), staged(Path("result")) as file:
        file.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert Path("result").read_text() == "whole"
    assert sorted(path.name for path in Path().iterdir()) == ["log", "result"]


def test_verification_tells_agreement_from_difference_and_from_other_inputs():
    def table(**values):
        rows = [
            {"dataset": name.partition("_")[0], "model": name, "value": value}
            for name, value in values.items()
        ]
        return pd.DataFrame(rows).assign(task="t", split="s", metric="m", low=0.499, high=0.501, n=9)

    rows = compare(
        table(a_1=0.5, a_2=0.5, a_3=0.5, b_1=0.5), table(a_1=0.501, a_2=0.503, a_4=0.5, b_1=0.9), {"a"}
    )
    assert list(rows["outcome"]) == ["agrees", "differs", "missing", "new", "not comparable"]
