import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import synthetic
from companions import CONFIG, REPORTED, run, trial_of
from tastenet.data.splits import Protocol
from tastenet.evaluation.bootstrap import Estimate
from tastenet.store import Result
from tastenet.study.analyses.rules import Rules
from tastenet.study.paper import measures, replication
from tastenet.study.paper.claims import Claim, Reported, judge
from tastenet.study.results import Results


def claims(results):
    return pd.DataFrame(map(vars, replication.judge_claims(results)))


def exactly(*values):
    return [measures.exact(value) for value in values]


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
    claim = Claim(claim="", reported=[1, 2], kind="amount")
    assert claim.verdict([Estimate(1, 1, 1), Estimate(2, 2, 2)]) == "replicates"
    assert claim.verdict([Estimate(1, 1, 1), Estimate(2, 1, 3)]) == "inconclusive"
    assert claim.verdict([Estimate(5, 5, 5), Estimate(2, 1, 3)]) == "fails"


def test_ranges_and_titles():
    ranged = Claim(claim="", between=(0.035, 0.04), kind="share")
    assert ranged.verdict([Estimate(0.03, 0.026, 0.049)]) == "replicates"
    assert ranged.verdict([Estimate(0.06, 0.051, 0.07)]) == "fails"
    titled = Claim(claim="", reported="Alien (1979)", kind="exact")
    assert [titled.verdict(title) for title in ("Alien (1979)", "Aliens (1986)")] == ["replicates", "fails"]


@pytest.mark.parametrize(
    ("kind", "reported", "near", "far"),
    [
        ("share", 0.72, 0.73, 0.7301),
        ("stars", 0.86, 0.855, 0.8549),
        ("amount", 4700, 4747, 4748),
        ("exact", 4, 4, 4.01),
    ],
)
def test_the_kind_of_figure_sets_the_tolerance(kind, reported, near, far):
    claim = Claim(claim="", reported=reported, kind=kind)
    assert [claim.verdict(exactly(ours)) for ours in (near, far)] == ["replicates", "fails"]


def test_every_row_can_be_measured_and_no_reported_figure_counts_twice():
    reported = Reported(**REPORTED)
    for study in reported.studies.values():
        for claim in study.claims:
            assert claim.scores or callable(getattr(measures, claim.measure))
            assert {claim.note, claim.check} <= {None, *reported.notes}
        scores = [
            value for claim in study.claims if claim.scores and not claim.check for value in claim.values
        ]
        assert len(set(scores)) == len(scores)
    assert all(claim.check for letter in "BD" for claim in reported.studies[letter].claims)


@pytest.mark.parametrize(
    ("title", "other", "same"),
    [
        ("Die Hard: With a Vengeance (1995)", "Die Hard 2 (1990)", True),
        ("Star Trek VI: The Undiscovered Country (1991)", "Star Trek: Generations (1994)", True),
        ("The Godfather (1972)", "The Godfather: Part II (1974)", True),
        ("Back to the Future Part III (1990)", "Back to the Future (1985)", True),
        ("The Terminator (1984)", "Terminator 2: Judgment Day (1991)", True),
        ("Star Trek: Generations (1994)", "Star Wars: Episode IV - A New Hope (1977)", False),
        ("Big (1988)", "The Big Lebowski (1998)", False),
        ("Film 101", "Film 102", False),
    ],
)
def test_a_series_is_told_from_its_titles(title, other, same):
    assert measures.same_series(title, other) == same


def stored(folder, trials):
    """A study's folder from ready results. `trials` gives a data set's name its results by path."""
    plan = {"reported": REPORTED, "datasets": {}, "trials": {}}
    for name, steps in trials.items():
        for path, result in ({"history": Result({"ratings": 1})} | steps).items():
            result.save(folder / "trials" / name / path)
        plan["datasets"][name] = {"label": name}
        plan["trials"][name] = {"dataset": name, "protocol": {}, "steps": ["history", *steps]}
    (folder / "plan.json").write_text(json.dumps(plan))
    return Results(folder)


def test_a_rule_and_its_reverse_are_one_pair_of_a_franchise(tmp_path):
    pairs = [("Saw", "Saw II"), ("Saw II", "Saw"), ("Up", "Heat"), ("Rocky", "Rocky IV")]
    rules = Rules(0.1, 0.5, 6, 9, 9, pd.DataFrame(pairs, columns=["antecedent", "consequent"]), None)
    trial = stored(tmp_path, {"own": {"analyses/rules": rules}}).trials[0]
    assert [measures.within_franchises(trial, top) for top in (2, 3)] == [exactly(1), exactly(2)]


@pytest.mark.parametrize(
    ("users", "rows", "verdict"),
    [
        (28_500, 1_440_000, "replicates"),
        (28_700, 1_588_143, "not comparable"),
        (26_000, 1_420_000, "not comparable"),
    ],
)
def test_study_a_is_judged_on_20m_when_its_size_is_within_a_tenth(tmp_path, users, rows, verdict):
    def steps(parents):
        network = Result({"k": parents})
        scores = pd.DataFrame(
            {"model": "network", "metric": metric, "value": 0.7, "low": 0.7, "high": 0.7}
            for metric in ("accuracy", "balanced_accuracy", "macro_precision", "macro_recall", "macro_f1")
        )
        facts = {"users": users, "n": rows}
        return {"preference/network": network, "scores/preference": Result(facts, {"metrics": scores})}

    results = stored(tmp_path, {"ml-25m": steps(8), "ml-20m": steps(6)})
    judged = replication.judge_claims(results)
    assert (judged[0].ours, judged[0].verdict) == ("6", verdict)
    assert (
        replication.tally(judged)[verdict] == len([row for row in judged if row.verdict == verdict]) - 2 == 1
    )
    assert set(replication.claims_frame(results)["study"]) == {"A"}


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
        ("ml-10m", 0.1, "fails", ""),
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
    assert not judged.loc["D", "counted"].any()
    assert set(judged.drop("D")["verdict"]) == {"left out"}


def test_study_cs_rows_show_what_its_analyses_found(tmp_path, monkeypatch):
    only = {"models": {}, "analyses": ["overview", "clusters", "rules"]}
    monkeypatch.setitem(CONFIG["experiments"], "describing", only)
    monkeypatch.setitem(CONFIG["analyses"], "overview", {"min_ratings": 5})
    monkeypatch.setitem(CONFIG["analyses"], "clusters", {"max_k": 6, "starts": 1, "further_starts": 1})
    data = synthetic.dataset()
    results = finished(tmp_path, {"ml-1m": (data, {"holdout": 0.2}, ["describing"])})
    judged, rules = claims(results).set_index("claim"), results.trials[0].found(Rules)
    assert judged.loc["Most rated film", "ours"].startswith(f"Film {data.movie_counts.argmax() + 1} (")
    assert judged.loc["Frequent itemsets; rules", "ours"] == f"{rules.itemsets:,}; {len(rules.rules):,}"
    assert set(judged.loc[["Most rated film", "Sizes of the clusters"], "verdict"]) == {"fails"}
    assert judged.loc["Clusters that hold a Star Wars film", "verdict"] == "left out"


def test_a_step_that_was_left_out_gives_its_reason(tmp_path):
    results = finished(tmp_path, {"own": (synthetic.dataset(), {}, ["study_e"])})
    Result(left_out="the dog ate it").save(tmp_path / "trials/own/analyses/residuals")
    assert set(claims(results).set_index("study").loc["E", "reason"]) == {"Left out because the dog ate it."}
