import json
from dataclasses import replace

import numpy as np
import pytest

import synthetic
from companions import CONFIG, REPORTED, ROOT, run, trial_of
from tastenet.data.dataset import assemble
from tastenet.data.splits import Protocol
from tastenet.evaluation.bootstrap import Estimate
from tastenet.store import Result
from tastenet.study.figures import study_b, study_c, study_d, study_e
from tastenet.study.figures.style import to_svg
from tastenet.study.paper import measures
from tastenet.study.paper.manuscript import environment
from tastenet.study.paper.replication import Claim, claims, judge
from tastenet.study.results import Results

SECTIONS = ["companions", "study-b", "study-c", "study-d", "study-e"]


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.715, 0.725, "replicates"),
        (0.71, 0.73, "replicates"),
        (0.725, 0.735, "inconclusive"),
        (0.70, 0.715, "inconclusive"),
        (0.60, 0.80, "inconclusive"),
        (0.731, 0.74, "fails"),
        (0.69, 0.709, "fails"),
        (np.nan, np.nan, "fails"),
    ],
)
def test_the_interval_decides_and_not_the_value(low, high, verdict):
    assert judge(Estimate((low + high) / 2, low, high), 0.72 - 0.01, 0.72 + 0.01) == verdict


def test_several_figures_take_the_worst_verdict():
    claim = Claim(claim="", reported=[1, 2], tolerance=0.1)
    assert claim.verdict([Estimate(1, 1, 1), Estimate(2, 2, 2)]) == "replicates"
    assert claim.verdict([Estimate(1, 1, 1), Estimate(2, 1, 3)]) == "inconclusive"
    assert claim.verdict([Estimate(5, 5, 5), Estimate(2, 1, 3)]) == "fails"


def test_ranges_and_titles():
    ranged = Claim(claim="", between=(0.035, 0.04), tolerance=0.01)
    assert ranged.verdict([Estimate(0.03, 0.026, 0.049)]) == "replicates"
    assert ranged.verdict([Estimate(0.06, 0.051, 0.07)]) == "fails"
    titled = Claim(claim="", reported="Alien (1979)", tolerance=0)
    assert [titled.verdict(title) for title in ("Alien (1979)", "Aliens (1986)")] == ["replicates", "fails"]


def test_every_reported_claim_can_be_measured():
    for study in REPORTED["studies"].values():
        assert study["source"]
        for claim in (Claim(**entry) for entry in study["claims"]):
            assert claim.scores or claim.untestable or callable(getattr(measures, claim.measure))
            assert claim.note in (None, *REPORTED["notes"])


def finished(folder, trials, reported=REPORTED):
    """A study's folder. `trials` gives a data set's name its data, its protocol and its experiments."""
    plan = {"reported": reported, "labels": {"like": 3.5}, "datasets": {}, "trials": {}}
    for name, (data, protocol, experiments) in trials.items():
        trial = trial_of(data, **protocol)
        for experiment in (CONFIG["experiments"][each] for each in experiments):
            for group, steps in (experiment["models"] | {"analyses": experiment["analyses"]}).items():
                for step in steps:
                    run(trial, f"{group}/{step}")
        steps = trial.needs | {"history": trial.history.to_result()}
        for task in ("rating", "like", "ranking"):
            if models := {path.split("/")[1]: trial.stored(path) for path in steps if path.startswith(task)}:
                steps[f"scores/{task}"] = trial.score(task, models).result
        for path, result in steps.items():
            result.save(folder / "trials" / name / path)
        plan["datasets"][name] = {"label": f"the {name} data"}
        plan["trials"][name] = {
            "dataset": name,
            "protocol": Protocol(**protocol).model_dump(),
            "steps": [*steps],
        }
    (folder / "plan.json").write_text(json.dumps(plan))
    return Results(folder)


@pytest.mark.parametrize(
    ("dataset", "holdout", "verdict", "reason"),
    [
        ("ml-10m", 0.1, "fails", "others who ran"),
        ("own", 0.1, "not comparable", "the own data"),
        ("ml-10m", 0.2, "not comparable", "split"),
    ],
)
def test_only_the_originals_data_and_split_get_a_verdict(tmp_path, dataset, holdout, verdict, reason):
    data = synthetic.dataset()
    data = replace(data, ratings=replace(data.ratings, rating=data.ratings.rating * 10))  # far from any claim
    judged = claims(finished(tmp_path, {dataset: (data, {"holdout": holdout}, ["study_d"])})).set_index(
        "study"
    )
    assert set(judged.loc["D", "verdict"]) == {verdict}
    assert judged.loc["D", "reason"].str.contains(reason).all()
    assert set(judged.drop("D")["verdict"]) == {"left out"}


def test_a_step_that_was_left_out_gives_its_reason(tmp_path):
    results = finished(tmp_path, {"own": (synthetic.dataset(), {}, ["study_e"])})
    Result(left_out="the dog ate it").save(tmp_path / "trials/own/analyses/residuals")
    assert set(claims(results).set_index("study").loc["E", "reason"]) == {"Left out because the dog ate it."}


def rendered(results):
    drawn = {
        f"{draw.__name__.replace('_', '-')}.svg": to_svg(figure)
        for module in (study_b, study_c, study_d, study_e)
        for draw in module.FIGURES
        if (figure := draw(results)) is not None
    }
    templates = environment(ROOT / "report", results, drawn)
    return drawn, [templates.get_template(f"sections/{name}.qmd").render() for name in SECTIONS]


def test_the_sections_render_on_bare_ratings_with_vector_figures(tmp_path):
    ratings = synthetic.tables(n_users=30, n_movies=25)[0].drop(columns="timestamp")
    trials = {
        "corner": (assemble(ratings.query("user_id < 13 and movie_id < 7")), {"split": "loo"}, ["study_b"]),
        "own": (
            assemble(ratings.eval("rating = 5 * rating - 15")),
            {},
            CONFIG["experiments"].keys() - {"study_b"},
        ),
    }
    figures, sections = rendered(finished(tmp_path, trials))
    text = "\n".join(sections)
    assert "no genres, demographics or timestamps" in text
    assert not any("left out because" in appendix for appendix in sections[1:])
    for name, svg in figures.items():
        assert f"({name})" in text
        assert "<image" not in svg
        assert len(svg) < 300_000


def test_the_sections_say_why_when_nothing_ran(tmp_path):
    figures, sections = rendered(finished(tmp_path, {}))
    assert not figures
    assert all("left out because it is not part of this study" in section for section in sections)
