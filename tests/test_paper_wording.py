"""The code that decides what the paper may say."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.analyses.example import Example, Reason
from tastenet.study.names import Nouns
from tastenet.study.paper import wording
from tastenet.study.paper.claims import Verdict
from tastenet.study.paper.markup import count, interval
from tastenet.study.paper.replication import Judged
from tastenet.study.paper.sections import black_box, explanations, opening, people, price, recipes
from tastenet.study.paper.tables import Table
from tastenet.study.traits import whole_points


def around(points, reach=0.2):
    """Of NumPy's numbers, as stored scores are."""
    return Estimate(*np.array([points, points - reach, points + reach]) / 100)


@pytest.mark.parametrize(
    ("difference", "words"),
    [
        (around(2.34), "is 2.3 points more accurate than it"),
        (around(-2.34), "is 2.3 points less accurate than it"),
        (around(2.34, reach=2.5), "is not clearly more or less accurate than it"),
        (around(0.03, reach=0.01), "is 0.03 points more accurate than it"),
        (around(0.003, reach=0.001), "is less than 0.01 points more accurate than it"),
        (Estimate(0, 0, 0), "is exactly as accurate as it"),
    ],
)
def test_only_the_whole_interval_gives_a_direction(difference, words):
    assert wording.accuracy_against(difference, "it") == words


def test_a_larger_rmse_is_a_larger_error():
    assert wording.error_against(around(1), "it") == "has a larger error than it"
    assert wording.effect_on(around(-1), "RMSE") == "lowers RMSE by 0.010"


@pytest.mark.parametrize(
    ("gaps", "answer", "words"),
    [
        ([0.4, 1.3], "It costs a little accuracy", "is 0.4 to 1.3 points more accurate"),
        ([0.4, 1.3, 1.9], "It usually costs a little accuracy", "is 0.4 to 1.9 points more accurate"),
        ([3.0], "It costs some accuracy", "is 3.0 points more accurate"),
        (
            [0.1],
            "It costs nothing that we could measure",
            "is not clearly more accurate (its lead is at most 0.3 points)",
        ),
        ([0.1, 1.0], "It costs a little accuracy", "is up to 1.0 points more accurate"),
        ([-0.5, 1.0], "It costs a little accuracy", "ranges from 0.5 points less accurate to 1.0 more"),
        ([-0.5], "It costs nothing that we could measure", "is 0.5 points less accurate"),
    ],
)
def test_the_answer_follows_the_dearest_data_set(gaps, answer, words):
    prices = [SimpleNamespace(price=around(gap)) for gap in gaps]
    assert (price.answer(prices), price.price_range(prices)) == (answer, words)


def test_a_wide_interval_is_no_proof_that_readability_is_free():
    assert price.answer([SimpleNamespace(price=around(0, reach=5))]) == "We could not measure a clear cost"


def test_a_loss_is_reported_beside_the_wins():
    found = [
        SimpleNamespace(lead=around(lead), place=place) for place, lead in zip("ABC", (1, -1, 2), strict=True)
    ]
    assert price.against_rivals(found) == "is clearly ahead on A and C, and is clearly behind on B"


@pytest.mark.parametrize(("real", "shuffled", "passes"), [(4, 0.5, True), (4, 0.9, False), (0.1, -1, False)])
def test_the_placebo_passes_only_if_a_real_gain_all_but_vanishes(real, shuffled, passes):
    found = SimpleNamespace(
        real=SimpleNamespace(gain=around(real)), shuffled=SimpleNamespace(gain=around(shuffled))
    )
    assert explanations.needs_true_traits(found) == passes


@pytest.mark.parametrize(
    ("step", "words"), [(0.01, "never falls"), (-0.001, "dips"), (-0.02, "clearly falls")]
)
def test_a_newcomers_dip_is_told_from_a_fall(step, words):
    curve = pd.DataFrame({"step": [0, step], "step_high": [0, step + 0.005]})
    assert words in people.path_of(SimpleNamespace(curve=curve, never_falls=step >= 0))


def test_only_research_counts_as_a_record():
    found = [
        SimpleNamespace(verdict=verdict, is_research=research)
        for verdict, research in [("better", True), ("level", True), ("better", False)]
    ]
    assert (
        black_box.standing(found) == "Of the 2 figures from research, ours is better than 1 and level with 1."
    )


def test_a_whole_count_is_called_all():
    assert [wording.out_of(*pair) for pair in ((2, 3), (3, 3), (2, 2))] == ["2 of the 3", "all 3", "both"]
    found = [SimpleNamespace(verdict="better", is_research=True)] * 3
    assert black_box.standing(found) == "Ours is better than all 3 figures from research."


def test_failed_claims_stand_out_and_share_their_notes():
    verdicts = [(Verdict.REPLICATES, ""), (Verdict.FAILS, "Why."), (Verdict.FAILS, "Why.")]
    rows = [Judged("C", "A claim", "1", "0", "2", verdict, why, True, "") for verdict, why in verdicts]
    table = recipes.claims_table(rows)
    assert recipes.tallied(rows) == "1 replicates and 2 fail"
    assert (table.failed, table.notes) == ([1, 2], ["Why."])
    assert [row[1] for row in table.rows] == ["Replicates", "Fails\u00a0(a)", "Fails\u00a0(a)"]
    words = [opening.share_in_words(part, 10) for part in (0, 3, 5, 7, 10)]
    assert words == ["none", "fewer than half", "about half", "most", "all"]


@given(st.floats(0.3, 0.7), st.lists(st.floats(-0.05, 0.05), min_size=1, max_size=6))
def test_the_printed_reasons_add_up_to_the_printed_chance(base, effects):
    reasons = [Reason("trait", effect, 0) for effect in effects]
    example = Example("film", 1, base, base + sum(effects), reasons, [], True, 1)
    moves = whole_points(example)
    assert round(100 * base) + sum(moves) == round(100 * example.chance)
    assert moves == pytest.approx([100 * effect for effect in effects], abs=1.01)


def test_our_words_take_the_users_nouns_and_their_own_words_do_not():
    nouns = Nouns("student", "students", "essay", "essays")
    note = "Guessed in my films.csv: 'film id' has a film. Users rate films."
    assert nouns.reworded(note) == "Guessed in my films.csv: 'film id' has an essay. Students rate essays."


def test_a_table_is_saved_with_numbers_as_numbers_and_text_as_text(tmp_path):
    rows = [["=1+1 & 5%_\\", interval(Estimate(-0.5, -0.75, -0.25)), count(1200)]]
    Table("t", ["Name", "Score", "Rows"], rows).save(tmp_path)
    assert (tmp_path / "t.csv").read_text().splitlines() == [
        'Name,Score,"Score, low","Score, high",Rows',
        "'=1+1 & 5%_\\,-0.5,-0.75,-0.25,1200",
    ]
    assert r"=1+1 \& 5\%\_\textbackslash{} & $-$0.500" in (tmp_path / "t.tex").read_text()
