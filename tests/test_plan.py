import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import releases
import synthetic
from tastenet.bundle import PACKAGE
from tastenet.errors import InputError, LeftOut
from tastenet.study.pipeline import code
from tastenet.study.pipeline.catalogue import catalogue_source
from tastenet.study.pipeline.fitting import fit_step
from tastenet.study.pipeline.loading import parse_overrides
from tastenet.study.pipeline.plan import Plan
from tastenet.study.pipeline.scoring import run_analysis


@pytest.fixture(autouse=True)
def empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def model_file(name, *needs):
    Path(f"{name}.py").write_text(f"TASKS = ('like',)\nNEEDS = {needs!r}\npredict = print\n")
    return {"extra_models": [f"{name}.py"]}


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
        ({"protocols": {"study_a": {"train": 0.9}}}, "with the holdout is at most 1"),
        ({"protocols": {"study_a": {"binary": True}}}, "preference needs graded ratings"),
        ({"trials": {"sample": {"experiments": ["study_z"]}}}, "unknown experiment: study_z"),
        ({"trials": {"sample": {"settings": {"features/synonym": {}}}}}, "Did you mean features/synonyms?"),
        ({"seeds": [1, 1]}, "give each seed once"),
        ({"list_length": 0}, "Bad setting list_length"),
        ({"benchmark": "rank"}, "Bad setting benchmark"),
        ({"benchmark": "like_no3"}, "has no model for like_no3"),
        ({"protocol": "leave_last_out"}, "goes with benchmark=true"),
        ({"holdout_access": ["like/logistic"]}, "only for models whose names end in _leaky"),
        ({"holdout_access": []}, "like/logistic_leaky asks for the holdout"),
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


@pytest.mark.parametrize("need", ["holdout", "like/logistic_leaky", "analyses/overview"])
def test_a_name_alone_gives_no_access_to_the_holdout_or_to_what_has_seen_it(need):
    peek = model_file("peek_leaky", need)
    with pytest.raises(InputError, match="holdout_access"):
        Plan(peek)
    granted = Plan(peek | {"holdout_access": [*Plan({}).config.holdout_access, "like/peek_leaky"]})
    assert need in granted.trials["sample-rows"].steps["like/peek_leaky"].needs


def test_the_job_checks_the_grant_too():
    step = Plan({}).trials["sample-rows"].steps["like/logistic_leaky"]
    with pytest.raises(InputError, match="asks for the holdout"):
        fit_step(Path(), step.model_copy(update={"holdout_granted": False}))


def test_a_model_class_with_a_misspelt_setting_or_no_predict_is_refused():
    source = "TASKS = ('like',)\nclass Mine:\n    def __init__(self, rank=3): ...\n    fit = print\n"
    Path("mine.py").write_text(source)
    with pytest.raises(InputError, match="one class with fit"):
        Plan({"extra_models": ["mine.py"]})
    Path("mine.py").write_text(source + "    predict = print\n")
    with pytest.raises(InputError, match=r"like\.mine\.rnak\. Did you mean rank"):
        Plan({"extra_models": ["mine.py"], "models": {"like": {"mine": {"rnak": 4}}}})
    assert Plan({"extra_models": ["mine.py"]}).trials["sample-rows"].steps["like/mine"].files == [
        Path("mine.py")
    ]


def test_the_genome_and_1m_headlines_have_five_seeds_and_only_three_models_in_the_further_four():
    trials = Plan({"study": "reference"}).trials
    further = {name: trial for name, trial in trials.items() if trial.repeats}
    assert list(further) == [f"{name}.seed{seed}" for name in ("genome", "ml-1m") for seed in range(2, 6)]
    for trial in further.values():
        assert {step.name for step in trial.steps.values()} == {
            "taste_network",
            "bayesian_factors",
            "boosting",
        }
        assert all(
            step.settings == trials[trial.repeats].steps[path].settings for path, step in trial.steps.items()
        )


def test_steps_that_need_each_other_are_refused():
    with pytest.raises(InputError, match="like/circle needs like/circle"):
        Plan(model_file("circle", "like/circle"))


def test_an_analysis_gets_its_optional_file_or_is_left_out():
    Path("judge.py").write_text("INPUTS = {'answers': 'survey/answers.tsv'}\n")
    overrides = {"analyses": {"judge": {"module": "judge.py"}}, "trials": {"sample": {"analyses": ["judge"]}}}
    with pytest.raises(LeftOut, match=r"survey/answers\.tsv is not in the data folder \(data_dir\)"):
        run_analysis(Path(), Plan(overrides).trials["sample"].steps["analyses/judge"])
    (file := Path("data/raw/survey/answers.tsv")).parent.mkdir(parents=True)
    file.touch()
    step = Plan(overrides).trials["sample"].steps["analyses/judge"]
    assert (step.inputs, step.left_out) == ({"answers": file}, None)


def test_the_reference_study_downloads_what_is_missing_and_names_what_is_absent():
    Path("data/raw/ml-10M100K").mkdir(parents=True)
    plan = Plan({"study": "reference"})
    assert plan.sources["genome"].downloads == ["ml-25m"]
    assert plan.sources["genome"].spec.excerpt
    assert plan.trials["survey"].dataset == "corner"
    assert {"Coat", "MovieTweetings"} <= plan.summary()["absent"].keys()
    assert plan.trials.keys() & {"coat", "movietweetings", "insteval"} == {"insteval"}
    assert not any(plan.trials[name].protocol.tags for name in ("ml-1m-temporal", "ml-1m-matched"))
    assert {row.split for row in plan.scored(plan.trials)} == {
        "random",
        "temporal",
        "random_matched",
        "given",
        "loo",
    }


def test_half_an_optional_data_set_is_refused():
    Path("data/raw/coat").mkdir(parents=True)
    with pytest.raises(InputError, match=r"has no train\.ascii"):
        Plan({"study": "reference"})


def test_movielens_is_read_without_the_readers_of_users_tables():
    reader = Plan({}).sources["sample"].spec.reader
    files = [Path(file) for file in code.sources("tastenet.study.pipeline.datasets", reader)]
    assert PACKAGE / "data/movielens.py" in files
    assert not [file for file in files if file.is_relative_to(PACKAGE / "data/own")]


def test_a_benchmark_has_fair_models_alone_under_each_seed_and_the_chosen_protocol():
    plan = Plan({"benchmark": "like", "seeds": [4, 7], "protocol": "leave_last_out"} | model_file("mine"))
    assert not plan.writes_paper
    assert {name: trial.split.seed for name, trial in plan.trials.items()} == {
        "sample-rows": 4,
        "sample-rows.seed7": 7,
    }
    for trial in plan.trials.values():
        assert trial.protocol.split == "leave_last_out"
        assert {step.terms.seed for step in trial.steps.values()} == {trial.split.seed}
        assert {step.task for step in trial.steps.values()} == {"like"}
        assert "like/mine" in trial.steps
        assert "like/logistic_leaky" not in trial.steps


def test_a_chosen_protocol_keeps_each_trials_selection_of_rows():
    plan = Plan({"benchmark": True, "protocol": "temporal"})
    assert list(plan.trials) == ["sample", "sample-rows"]
    protocol = plan.trials["sample"].protocol
    assert (protocol.split, protocol.per_user, protocol.min_user_ratings) == ("temporal", False, 20)


def test_own_ratings_get_the_five_recipes_and_their_own_words():
    Path("a.csv").touch()
    plan = Plan({"ratings": "a.csv", "title": 2024, "user_noun": "person", "user_plural": "people"})
    planned = {path for trial in plan.trials.values() for path in trial.steps}
    assert {
        "preference/network",
        "rating/user_knn",
        "ranking/hybrid",
        "rating/biases",
        "rating/baseline",
    } <= planned
    assert "analyses/clusters" not in planned
    words = [plan.summary()[key] for key in ("title", "user_plural", "item_noun", "item_plural")]
    assert words == ["2024", "people", "item", "items"]


def test_settings_on_the_command_line():
    words = ["seed=2", "ratings=a=b, c.csv", "scale=[1, 10]", "trials={own: null}"]
    assert parse_overrides(words) == {
        "seed": "2",
        "ratings": "a=b, c.csv",
        "scale": [1, 10],
        "trials": {"own": None},
    }
    assert "corner" not in Plan({"trials": {"corner": "null"}}).trials
    for word in ("seed", "scale=[1,"):
        with pytest.raises(InputError, match=re.escape(word)):
            parse_overrides([word])


def test_a_catalogues_fingerprint_follows_its_files_and_settings_and_nothing_else():
    def fingerprint(*words):
        return catalogue_source(parse_overrides(["study=mine", "ratings=a.csv", *words])).fingerprint

    for name in ("a.csv", "b.csv"):
        synthetic.tables()[0].to_csv(name, index=False)
    first = fingerprint()
    assert first == fingerprint("ratings=./a.csv", "seed=1", "title=Mine")
    others = [fingerprint(word) for word in ("ratings=b.csv", "seed=2", "scale=[0,5]", "labels={band: 0.2}")]
    os.utime("a.csv", (0, 0))
    assert len({first, *others, fingerprint()}) == 6
    for word, message in [("bogus=1", "Unknown setting bogus"), ("ratings=nope.csv", "no such file")]:
        with pytest.raises(InputError, match=message):
            fingerprint(word)


def test_the_latest_catalogue_is_downloaded_once_and_has_its_tags():
    archive = releases.zipped("ml-32m")
    with releases.serving({"ml-32m.zip": archive}) as url:
        overrides = {"study": "latest", "base_url": url, "checksums": {"ml-32m": releases.sha256(archive)}}
        source = catalogue_source(overrides)
        assert "masterpiece" in source.read().characteristics.names
    again = catalogue_source(overrides)
    assert again.fingerprint == source.fingerprint
    assert "imdb_id" in again.read().movies


def test_finding_a_catalogues_source_loads_no_model_and_no_workflow():
    script = (
        "import sys; from tastenet.study.pipeline.catalogue import catalogue_source; "
        "catalogue_source({}).fingerprint; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"snakemake", "numba", "scipy", "sklearn", "tastenet.models"} & set(loaded.stdout.split())


def test_a_test_file_leaves_out_the_trials_that_need_a_split_of_their_own():
    for name in ("a.csv", "b.csv"):
        synthetic.tables()[0].to_csv(name, index=False)
    trials = Plan({"study": "mine", "ratings": "a.csv", "test": "b.csv"}).trials.values()
    reasons = {trial.protocol.split: trial.split.left_out for trial in trials}
    assert reasons["given"] is None
    assert "the test file is the holdout of every task" in reasons["temporal"]
