"""Each verdict of study A, the appendices and the report on own ratings, with every outcome."""

from types import SimpleNamespace as Found

import pandas as pd

from tastenet.bundle import PACKAGE
from tastenet.data.ratings import Scale
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.networks.network import TARGET
from tastenet.study.names import ANALYSES, Nouns
from tastenet.study.paper.markup import bullets
from tastenet.study.paper.sections import (
    black_box,
    companions,
    goals,
    other_tasks,
    own,
    own_scores,
    own_standings,
    provenance,
    study_a,
)
from test_paper_verdicts import LOSS, TIE, WIN
from test_paper_wording import around

NOUNS = Nouns("student", "students", "book", "books")


def test_study_a_is_not_judged_on_labels_that_it_was_not_made_for():
    assert study_a.moral(LOSS, True).endswith("predict less well than a film’s reputation.")
    assert "hold something" in study_a.moral(WIN, True)
    assert study_a.moral(TIE, False).startswith("So nothing here")
    assert study_a.moral(LOSS, False).endswith("no verdict on the study.")


def test_the_captions_follow_the_learned_graph():
    said = [study_a.on_learned_graph(edges, 1) for edges in (None, [(TARGET, "a")], [("a", TARGET)])]
    assert [[*map(bool, pair)] for pair in said] == [[False, False], [True, False], [True, True]]


def test_thin_rows_are_counted():
    assert study_a.thin_rows([30, 99], 30) == "Each rests on at least 30 ratings."
    assert study_a.thin_rows([29, 30], 30) == "Of these, 1 rests on fewer than 30 ratings."


def test_the_best_of_many_variants_must_clear_a_higher_bar():
    def said(gain):
        return study_a.best_variant(dict.fromkeys("abcdefg", LOSS) | {"best": gain})

    assert said(TIE) == "The best variant is not clearly better."
    assert said(around(0.22)).endswith("may be luck, as we tried 8.")
    assert said(WIN) == "The best variant, “best”, raises accuracy by 2.0 points."


def test_study_c_says_only_what_it_found():
    rules = pd.DataFrame({"antecedent": ["A"], "consequent": ["B"], "lift": [6.5]})
    assert "rate A highly are 6.5 times as likely" in companions.strongest_rule(rules)
    assert companions.best_rated(["A", "B"], 100).endswith("the best rated is A.")
    assert companions.strongest_rule(rules[:0]) == companions.best_rated([], 100) == ""
    assert [companions.chosen_among(best, [2, 3]) for best in (2, 3)] == ["2", "3, the most that we tried"]


def test_personalising_may_never_pay():
    def said(size):
        return companions.Neighbours.pays_from(
            Found(pays_from={"user_knn_centred": {"movie_mean": size}}, caps=[50])
        )

    assert [said(20), said(None)] == [
        "stays clearly ahead from 20 ratings",
        "is not clearly ahead by 50 ratings",
    ]


def test_a_list_is_placed_against_popularity():
    places = [other_tasks.against_popularity(gap, "it") for gap in (WIN, LOSS, TIE)]
    assert [text.split(" is ")[1].split()[0] for text in places] == ["above", "below", "not"]
    assert other_tasks.against_popularity(None, "it") == ""


def test_a_goal_missed_against_the_very_same_model_says_so():
    def said(against, ours):
        goal = Found(against=against, split="random", target=-0.01)
        return goals.missed(Found(goal=goal, trial=Found(label="A"), rival="named_network", ours=ours))

    assert "very same model" in said("readable", Estimate(0, 0, 0))
    assert said("readable", TIE).endswith("rival on A.")
    assert said("black_box", LOSS) == "A price of at most 1.00 points on A. It is 2.00."


def test_a_goal_of_speed_that_a_faster_peer_would_deny_says_so():
    def said(speedup, repeats):
        table = pd.DataFrame({"peer": ["slow", "fast"], "speedup": [900, speedup], "target": [100, None]})
        goal = Found(stage="s", work="Query", target=100, met=True)
        return black_box.timing_caveats([goal], table.assign(stage="s", repeats=repeats))

    assert said(200, 5) == ""
    assert said(68, 5) == "Against fast, a faster peer, we would miss the goal for “Query”."
    assert "only once" in said(200, 1)


def test_the_provenance_admits_an_unknown_commit_and_an_unofficial_archive():
    assert [provenance.code("abc"), provenance.code(None)[:12]] == ["that of commit abc", "an installed"]
    official = {"ml-1m": "1", "ml-10m": "2"}
    assert provenance.repacked({"ml-1m.zip": "1"}, official) == ""
    assert "of ml-1m are not the official" in provenance.repacked({"ml-1m.zip": "9"}, official)


def test_every_analysis_has_words_for_when_it_is_left_out():
    modules = (PACKAGE / "study/analyses").glob("*.py")
    assert {file.stem for file in modules if "\ndef run(" in file.read_text()} == set(ANALYSES)


def test_an_empty_list_takes_its_opening_with_it_and_items_stay_text():
    assert [bullets(items, "These.") for items in ([], ["*a"])] == ["", "These.\n\n- &#42;a\n"]


def test_first_and_last_place_are_doubted_as_far_as_they_have_contenders():
    assert own_standings.doubt_of_places(0, 0, 10) == ""
    assert "3 others could be as good as the first, and no others" in own_standings.doubt_of_places(3, 0, 10)
    assert "do not clearly differ" in own_standings.doubt_of_places(9, 9, 10)


def test_tastes_make_a_headline_only_if_they_help_and_are_firmly_linked():
    def said(gain, items=20, correlation=0.5):
        placebo = Found(real=Found(gain=gain, accuracy=around(74)), no_traits=around(72))
        links = pd.DataFrame({"first": ["a"], "second": ["b"], "correlation": [correlation]})
        return own.tastes_finding(placebo, pd.DataFrame({"trait": ["a", "b"], "items": [99, items]}), links)

    assert said(WIN).endswith("against 72.0% without them. The tastes for “a” and for “b” go together.")
    assert said(WIN, items=9) == said(WIN, correlation=0.3) == said(WIN).partition(" The tastes")[0]
    assert said(TIE).endswith("does not clearly help to predict.")


def test_a_gain_is_not_credited_to_traits_that_do_not_help():
    pairs = [(WIN, TIE), (WIN, WIN), (TIE, TIE), (WIN, None)]
    assert [bool(own_scores.owed_to_traits(*pair)) for pair in pairs] == [True, False, False, False]


class Lead:
    """Scores in which any model has this advantage over any other."""

    def __init__(self, advantage):
        self.advantage, self.get = lambda *_: advantage, lambda *_: Estimate(1, 1, 1)

    def __contains__(self, model):
        return True


def test_the_best_model_is_set_against_the_simplest():
    assert own_scores.ratings_finding(Lead(0), "biases").endswith("may be chance.")
    assert own_scores.ratings_finding(Lead(1), "biases").endswith("misses by 1.00.")
    assert "overall mean" not in own_scores.ratings_finding(Lead(0), "global_mean")
    assert "are clearly better" in own_scores.lists_finding(Lead(1), "ease", "ndcg", NOUNS)
    assert "are not clearly better" in own_scores.lists_finding(Lead(0), "ease", "ndcg", NOUNS)
    assert own_scores.lists_finding(Lead(0), "popularity", "ndcg", NOUNS).startswith("No model")


def test_the_report_says_what_was_hidden_and_what_counts_as_a_hit():
    assert "test file" in own_scores.what_is_hidden({"split": "given"}, NOUNS)
    assert own_scores.what_is_hidden({"split": "random", "holdout": 0.2, "min_user_ratings": 5}, NOUNS) == (
        "We hide 20% of the ratings of each student who has at least 5"
    )
    assert [own_scores.hit(scale, 3.5) for scale in (Scale(1, 1), Scale(1, 5))] == [
        "chose",
        "rated at least 3.5",
    ]


def test_the_report_says_how_the_file_was_read_and_what_was_lost():
    assert own.how_read({"scale": [-2, 2], "layout": "long", "columns": {"user": "s"}}, NOUNS) == (
        "The scale runs from −2 to 2. We took “s” as the student."
    )
    for layout, cells in {"wide": "Each filled cell was", "matrix": "Each filled cell but a 0"}.items():
        assert own.how_read({"scale": [1, 1], "layout": layout, "columns": {}}, NOUNS).startswith(cells)
    assert own.losses(0, "row", False) == "We dropped no rows on reading."
    assert own.losses(2, "cell", True).endswith("counts above exclude. Some analyses could not be run.")
    assert "leave out 1 student with" in own.short_histories(1, NOUNS)
    assert own.short_histories(0, NOUNS) == ""
