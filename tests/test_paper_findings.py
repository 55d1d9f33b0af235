"""The findings that the paper and the report draw from scores and from a fitted network."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import synthetic
from companions import trial_of
from tastenet.data.splits import Protocol
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models import taste_network
from tastenet.models.contract import Prediction
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses import example
from tastenet.study.analyses.describing import film_titles
from tastenet.study.paper.sections.own_scores import Likes
from tastenet.study.paper.sections.own_standings import contenders
from tastenet.study.prices import prices
from tastenet.study.results import Results
from tastenet.study.traits import catalogue


@pytest.fixture(scope="module")
def trial():
    trial = trial_of(synthetic.dataset(n_users=150), per_user=True)
    fitted = trial.predict("preference", taste_network.predict, taste_network.Settings())
    return replace(trial, needs={taste_network.STEP: fitted.to_result(trial.problem("preference"))})


def study(folder, trial, shares_wrong):
    """Each model is wrong about that share of the holdout."""
    label, luck = (
        trial.labels.of("preference", trial.history, trial.holdout),
        np.random.default_rng(0).random(len(trial.holdout)),
    )
    models = {
        name: Prediction(0.1 + 0.8 * ((label == 1) ^ (luck < share))) for name, share in shares_wrong.items()
    }
    steps = trial.needs | {
        "history": trial.history.to_result(),
        "scores/preference": trial.score("preference", models).result,
    }
    for path, result in steps.items():
        result.save(folder / "trials/own" / path)
    Result({"scale": [1, 5]}).save(folder / "data")
    plan = {"user_noun": "student", "user_plural": "students", "item_noun": "book", "item_plural": "books"}
    plan |= {
        "labels": {"band": 0.4},
        "extra_models": [],
        "datasets": {"own": {"label": "ours", "folder": str(folder / "data")}},
    }
    plan["trials"] = {
        "own": {"dataset": "own", "protocol": Protocol().model_dump(), "steps": [*steps], "repeats": []}
    }
    (folder / "plan.json").write_text(json.dumps(plan))
    return Results(folder)


WRONG = {
    "majority": 0.5,
    "movie_mean": 0.25,
    "movie_mean_lean": 0.3,
    "tag_profiles": 0.28,
    "taste_network": 0.2,
}


def test_the_price_is_set_by_the_best_black_box_and_the_lead_by_the_strongest_rival(trial, tmp_path):
    (found,) = prices(
        study(tmp_path, trial, WRONG | {"named_network": 0.2, "boosting": 0.1, "bayesian_factors": 0.15})
    )
    assert (found.black_box, found.rival) == ("boosting", "movie_mean")
    assert [found.price.value, found.lead.value] == pytest.approx([0.1, 0.05], abs=0.02)


def test_a_variant_that_differs_is_a_rival(trial, tmp_path):
    (found,) = prices(study(tmp_path, trial, WRONG | {"named_network": 0.15, "boosting": 0.1}))
    assert (found.rival, found.lead.sign) == ("named_network", -1)


def test_the_report_names_the_best_model_and_the_strongest_baseline_in_the_users_words(trial, tmp_path):
    likes = Likes(study(tmp_path, trial, WRONG | {"boosting": 0.1}))
    assert likes.finding.startswith("The best model tells a student’s high ratings")
    assert likes.best == "boosted trees"
    assert "more accurate than the book mean," in likes.personal
    assert "less accurate than boosted trees" in likes.price


def test_a_lead_that_may_be_chance_is_said_to_be(trial, tmp_path):
    likes = Likes(study(tmp_path, trial, WRONG | {"boosting": 0.2}))
    assert "though not clearly ahead of" in likes.best


def test_a_contender_is_judged_by_the_uncertainty_of_both_items():
    items = pd.DataFrame({"value": [4, 3.6, 3.5]}).eval("low = value - 0.3").eval("high = value + 0.3")
    assert contenders(items, Estimate.of(items.iloc[0])) == 1


def test_a_traits_examples_are_films_that_have_it(trial, tmp_path):
    traits = catalogue(study(tmp_path, trial, WRONG)).traits.set_index("trait")
    genres = trial.history.movies.set_index("title")["genres"]
    assert all("Horror" in genres[title] for title in traits.loc["Horror", "examples"].split("; "))


def test_the_example_is_a_scored_prediction_that_its_outcome_did_not_choose(trial):
    found = example.run(trial, StrictSettings())
    assert found.base + sum(reason.effect for reason in found.reasons) == pytest.approx(found.chance)
    assert np.abs(trial.stored(taste_network.STEP).values - found.chance).min() < 1e-6
    traits = trial.needs[taste_network.STEP].tables["traits"]
    film = film_titles(trial.history, range(trial.history.n_movies)).index(found.film)
    strengths = traits[traits["movie"] == film].set_index("trait")["strength"].to_dict()
    assert {reason.trait: reason.strength for reason in found.reasons[1:]} == pytest.approx(strengths)
    mirrored = 2 * trial.history.user_means[trial.holdout.user] - trial.holdout.rating
    other = example.run(replace(trial, holdout=replace(trial.holdout, rating=mirrored)), StrictSettings())
    assert other == replace(found, liked=not found.liked)
