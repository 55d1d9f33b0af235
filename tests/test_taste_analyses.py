"""The tests of the taste network, on made-up ratings that are driven by tastes for genres."""

from dataclasses import replace

import pandas as pd
import pytest

import fitting
import synthetic
from tastenet.data.splits import Protocol, partition
from tastenet.models.taste_network import STEP, FittedNetwork
from tastenet.settings import StrictSettings
from tastenet.study.analyses import (
    deletion,
    editing,
    frontier,
    newcomers,
    placebo,
    stability,
    taste_reading,
    truth,
)
from tastenet.study.analyses.trial import Trial


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    """The years span enough decades that no trait is named by examples."""
    data = synthetic.dataset(n_users=200, n_movies=160, density=0.5)
    data = replace(data, movies=data.movies.assign(year=data.movies["year"] - 10 * (data.movies.index % 3)))
    history, holdout = partition(data, Protocol(per_user=True), 1)
    wanted = {*frontier.NEEDS} - {"preference/network"}
    steps = {path: step for path, step in fitting.every_step().items() if path in wanted}
    results = fitting.fit_all(tmp_path_factory.mktemp("trial"), history, holdout, steps)
    absent = replace(results["preference/boosting"], left_out="it was not run")
    return Trial(history, holdout, 1, needs=results | {"preference/network": absent})


def run(analysis, trial):
    found = analysis.run(trial, getattr(analysis, "Settings", StrictSettings)())
    return type(found).from_result(found.to_result())


def test_the_frontier_rises_to_the_evaluators_score_and_every_rival_finds_the_tastes(trial):
    points = run(frontier, trial).points
    whole = points[points["whole"]].set_index("model")["value"]
    scores = trial.score("preference", {name: trial.stored(f"preference/{name}") for name in whole.index})
    assert whole.to_dict() == pytest.approx(
        {name: scores.get(name, "accuracy").value for name in whole.index}
    )
    ours = points.query("model == 'taste_network' and not whole").set_index("reasons")["value"]
    assert ours[0] < ours[1] < ours[3] < ours[8] + 0.005
    assert ours[8] == whole["taste_network"]
    assert whole.drop("movie_mean_lean").min() > whole["movie_mean_lean"] + 0.02


def test_shuffled_traits_gain_nothing_and_say_little(trial):
    found = run(placebo, trial)
    assert found.real.gain.low > 0.05
    assert abs(found.shuffled.gain.value) < 0.03
    assert found.shuffled.points.value < found.real.points.value / 3


def test_deleting_the_top_reason_moves_the_chance_as_said_and_costs_most(trial):
    found = run(deletion, trial)
    assert found.log_odds_error < 1e-9
    assert found.same_direction == 1
    assert 0 < found.error.value < found.stated.value / 2
    assert found.without_top.high < found.without_second.low < 0


def test_the_top_reason_is_quality_without_traits_and_a_trait_without_quality(trial):
    fitted = FittedNetwork.from_result(trial.needs[STEP])

    def share_without(part):
        films = replace(fitted.model.films, **{part: 0 * getattr(fitted.model.films, part)})
        bare = replace(fitted, model=replace(fitted.model, films=films)).to_result()
        return run(deletion, replace(trial, needs={STEP: bare})).top_is_quality.value

    assert (share_without("strengths"), share_without("quality")) == (1, 0)


def test_true_traits_are_stable_beyond_chance(trial):
    found = run(stability, trial)
    assert min(found.other_seed.statements.value, found.half_the_users.statements.value) > 0.8
    assert found.by_chance.statements.value < 0.5


def test_less_of_a_genre_lowers_that_genre(trial):
    changes = run(editing, trial).changes.query("trait == 'Horror'").set_index("group")
    assert changes.loc["genre", "high"] < -0.1
    assert changes.loc["others", "size"] < -changes.loc["genre", "value"] / 4


def test_ratings_and_statements_both_help_a_newcomer(trial):
    found = newcomers.run(trial, newcomers.Settings(statements=1))
    accuracy = found.curve.set_index("given")["value"]
    assert accuracy[0] - 0.02 < accuracy[2] < accuracy[20] - 0.02 < accuracy.iloc[-1]
    assert found.stated_gain.low > 0
    assert found.worth.value > 3


def test_the_export_has_a_node_for_each_of_the_films_traits(trial):
    found, said = run(taste_reading, trial), trial.needs["preference/taste_network"].tables["traits"]
    traits = said[trial.history.movies["movie_id"][said["movie"]].to_numpy() == found.movie_id]
    assert found.taste_network.count("variable taste_for_") == len(traits) + 1 > 1


def test_truth_counts_a_pair_as_agreed_by_its_mean_score(trial, tmp_path):
    said = trial.needs["preference/taste_network"].tables["traits"].query("trait == 'Horror'")
    ids, genres = trial.history.movies["movie_id"], trial.history.movies["genres"]
    yes, no = ids[said["movie"][:9]], ids[said["movie"][9:12]]
    answers = [(film, "horror", score) for film in yes for score in (1, 5)] + [
        (film, "horror", 2) for film in no
    ]
    answers += [(film, "horror", 1) for film in ids[~genres.str.contains("Horror")][:6]] + [
        ("0", "horror", 5)
    ]
    pd.DataFrame(answers, columns=["movieId", "tag", "score"]).to_csv(
        tmp_path / "j.tsv", sep="\t", index=False
    )
    found = run(truth, replace(trial, inputs={"judgements": tmp_path / "j.tsv"}))
    assert (found.stated.share.value, found.stated.pairs) == (0.75, 12)
    assert (found.any_pair.share.value, found.any_pair.pairs) == (0.5, 18)
    assert found.inferred is None
    assert found.invented_facts == 0
    assert found.edits.agreed.value < found.edits.disagreed.value
