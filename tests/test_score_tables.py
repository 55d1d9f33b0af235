"""From a plan to metrics.csv, through the functions that the jobs call."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import releases
import synthetic
from tastenet.bundle import ROOT
from tastenet.data.download import download
from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.scores import METRIC_COLUMNS
from tastenet.evaluation.spread import Spread
from tastenet.store import to_json
from tastenet.study.paper.replication import claims_frame
from tastenet.study.paper.seeds import over_seeds
from tastenet.study.pipeline.datasets import read_dataset
from tastenet.study.pipeline.fitting import fit_step
from tastenet.study.pipeline.job import attempt
from tastenet.study.pipeline.partitions import split_dataset
from tastenet.study.pipeline.plan import Plan
from tastenet.study.pipeline.scoring import score_task
from tastenet.study.pipeline.tables import metrics_table, score_tables
from tastenet.study.results import Results

MEANS = {"rating": ["global_mean", "baseline"]}


@pytest.fixture(autouse=True)
def ratings_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    synthetic.tables()[0].to_csv("ratings.csv", index=False)


def build(plan):
    for name, trial in plan.trials.items():
        source, folder = plan.sources[trial.dataset], Path(plan.path(name, ""))
        read_dataset(source.spec).save(source.folder)
        for part, result in zip(("history", "holdout"), split_dataset(trial.split), strict=True):
            result.save(folder / part)
        for path, step in trial.steps.items():
            attempt(lambda folder=folder, step=step: fit_step(folder, step)).save(folder / path)
        for scoring in trial.scorings.values():
            score_task(folder, scoring).save(folder / scoring.path)
    (plan.folder / "plan.json").write_text(to_json(plan.summary()))
    return metrics_table(plan.scored(plan.trials))


def plan_of(trials, models=MEANS, **overrides):
    none = dict.fromkeys(Plan({"ratings": "ratings.csv"}).config.trials)
    trials = {name: {"dataset": "own", "experiments": ["few"], **trial} for name, trial in trials.items()}
    return Plan(
        {
            "ratings": "ratings.csv",
            "experiments": {"few": {"models": models}},
            "trials": none | trials,
            **overrides,
        }
    )


def rmse_of(metrics, model="baseline"):
    return metrics[(metrics["model"] == model) & (metrics["metric"] == "rmse")].set_index("split")


def test_each_protocol_and_each_change_of_settings_has_its_own_row():
    protocols = {"small": {"holdout": 0.05}, "large": {"holdout": 0.6}}
    trials = {name: {"protocol": name} for name in ("small", "large", "random_80_20")}
    trials["shrunk"] = {"protocol": "large", "settings": {"rating/baseline": {"penalties": [50]}}}
    rows = rmse_of(build(plan_of(trials, protocols=protocols)))
    assert list(rows.index) == ["random:small", "random:large", "random", "random:shrunk"]
    assert list(rows["n"] / len(pd.read_csv("ratings.csv"))) == pytest.approx([0.05, 0.6, 0.2, 0.6], abs=0.03)
    assert rows["value"].is_unique


def test_repeats_of_one_protocol_are_averaged():
    protocols = {"first": {"per_user": True}, "second": {"per_user": True, "repeat": 1}}
    plan = plan_of({name: {"protocol": name} for name in protocols}, protocols=protocols)
    rows = rmse_of(build(plan))
    apart = [rmse_of(metrics_table([scored]))["value"].item() for scored in plan.scored(plan.trials)]
    assert apart[0] != apart[1]
    assert rows["value"].to_dict() == pytest.approx({"random": np.mean(apart)}, abs=1e-6)


def test_seeds_add_a_mean_and_a_spread_to_the_first_seeds_scores():
    trials = {"one": {"protocol": "random_80_20"}}
    alone = [rmse_of(build(plan_of(trials, seed=seed)))["value"].item() for seed in (3, 1, 2)]
    metrics = build(plan := plan_of(trials, seeds=[3, 1, 2]))
    assert list(metrics) == METRIC_COLUMNS
    expected = {"random": alone[0], "random:3_seeds": np.mean(alone)}
    assert rmse_of(metrics)["value"].to_dict() == pytest.approx(expected, abs=2e-6)
    texts = score_tables(metrics).texts
    table = pd.read_csv(io.StringIO(texts["rating-own-random+3_seeds.csv"]), index_col="model")
    row, sd = table.loc["baseline"], np.std(alone, ddof=1)
    assert list(table.index) == MEANS["rating"]
    assert (row["rmse"], row["rmse_seed_sd"]) == pytest.approx((np.mean(alone), sd), abs=2e-6)
    latex = texts["rating-own-random+3_seeds.tex"]
    assert (
        f"baseline & {row['rmse']:.3f} [{row['rmse_low']:.3f}, {row['rmse_high']:.3f}] (sd {sd:.4f})" in latex
    )
    assert r"global\_mean" in latex
    seeds = over_seeds(Results(plan.folder.resolve()).trials[0], "rating")
    assert seeds.get("baseline", "rmse").sd == pytest.approx(sd, abs=2e-6)
    assert seeds.difference("baseline", "global_mean", "rmse").mean.high < 0


def test_a_trial_repeats_only_its_headline_models():
    further = {"count": 2, "experiments": ["study_b"]}
    metrics = build(plan_of({"one": {"protocol": "random_80_20", "further_seeds": further}}))
    assert list(rmse_of(metrics).index) == ["random", "random:3_seeds"]
    assert list(rmse_of(metrics, "global_mean").index) == ["random"]


def test_a_model_as_a_class_and_as_a_function_get_their_settings_and_the_same_score():
    names = ["item_means", "shrunk_mean"]
    files = [ROOT / f"docs/examples/{name}.py" for name in names]
    scores = []
    for shrinkage in ("2.5", 50):
        settings = {f"rating/{name}": {"shrinkage": shrinkage} for name in names}
        metrics = build(
            plan_of({"one": {"protocol": "random_80_20", "settings": settings}}, extra_models=files)
        )
        scores.append([rmse_of(metrics, name)["value"].item() for name in names])
    assert [first for first, _ in scores] == pytest.approx([second for _, second in scores], abs=2e-6)
    assert scores[0][0] < scores[1][0]


def test_the_interval_of_a_spread_covers_the_true_one():
    runs = np.random.default_rng(0).normal(0, 2, (500, 5))
    spreads = (Spread.of([Estimate(value, value, value) for value in run]).sd_estimate for run in runs)
    assert np.mean([spread.low < 2 < spread.high for spread in spreads]) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("length", [3, 25])
def test_lists_of_any_length_are_scored_beside_those_of_ten(length):
    trials, models = {"one": {"protocol": "leave_last_out"}}, {"ranking": ["popularity"]}
    usual, other = (
        build(plan_of(trials, models, list_length=each)).set_index("metric")["value"] for each in (10, length)
    )
    assert other[usual.index].equals(usual)
    assert np.sign(other[f"recall@{length}"] - usual["recall@10"]) == np.sign(length - 10)


def test_study_a_at_its_own_size_keeps_users_of_200_ratings_from_a_downloaded_20m(monkeypatch):
    monkeypatch.setattr("tastenet.features.synonyms.embed", lambda names, model: np.eye(len(names)))
    archive = releases.zipped("ml-20m", releases.files("ml-20m", n_users=40, n_movies=403))
    plan = Plan({"study": "original", "experiments": {"study_a": {"analyses": []}}})
    with releases.serving({"ml-20m.zip": archive}) as url:
        download(f"{url}/ml-20m.zip", Path("data/raw/ml-20m.zip"), releases.sha256(archive))
    assert plan.sources["ml-20m"].downloads == ["ml-20m"]
    build(plan)
    results = Results(plan.folder.resolve())
    counts = synthetic.tables(n_users=40, n_movies=403)[0].query("movie_id <= 400")["user_id"].value_counts()
    assert 5 < results.trials[0].facts["users"] == (counts >= 200).sum() < 40
    claims = claims_frame(results)
    assert set(claims["verdict"]) == {"not comparable"}
    assert claims["reason"].str.contains("within 10% of the original's 1,588,143").all()


@pytest.mark.parametrize(
    ("name", "users", "items", "characteristics"),
    [("coat", 290, 300, 33), ("movietweetings", 16_554, 10_506, None), ("insteval", 2972, 1128, 14)],
)
def test_the_other_domains_load_as_published(real_data, name, users, items, characteristics):
    stored = read_dataset(Plan({"study": "reference", "data_dir": real_data}).sources[name].spec)
    assert (stored.facts["users"], stored.facts["movies"]) == (users, items)
    assert characteristics in (None, len(stored.tables["characteristics"]))
    if name == "coat":
        assert stored.arrays["given_holdout"].sum() == 4640
