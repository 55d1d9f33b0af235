"""Each verdict of the paper's main text, with every outcome that it can have."""

import re
from types import SimpleNamespace as Found

import numpy as np
import pandas as pd
import pytest

from tastenet.bundle import ROOT
from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.analyses.example import Reason
from tastenet.study.paper.claims import Verdict
from tastenet.study.paper.replication import Judged
from tastenet.study.paper.sections import (
    data,
    elsewhere,
    explanations,
    limits,
    network,
    opening,
    people,
    price,
    recipes,
)
from tastenet.study.traits import opposed_anyway
from test_paper_wording import around

WIN, TIE, LOSS = around(2), around(0.1), around(-2)


def placebo(real, shuffled=0, relearned=0):
    gains = {"real": real, "shuffled": shuffled, "relearned": relearned}
    return Found(**{name: Found(gain=around(gain)) for name, gain in gains.items()})


def truth(share, pairs=4, inferred=None):
    stated = Found(share=around(share), pairs=pairs)
    return Found(statements=100, stated=stated, inferred=inferred and Found(share=around(inferred)))


def claim(study, verdict, counted=True, reason=""):
    return Judged(study, "A claim", "1", "0", "2", verdict, reason, counted, "")


def test_templates_only_show_or_hide_whole_sentences():
    allowed = r'<% (if s(\.\w+)+|else|endif|for \w+ in s\.\w+|endfor|include "[\w./]+") %>'
    text = "\n".join(file.read_text() for file in (ROOT / "report").rglob("*.qmd"))
    assert [line for line in text.splitlines() if "<%" in line and not re.fullmatch(allowed, line)] == []
    expressions = [re.sub('".*?"', "", code) for code in re.findall("<<(.*?)>>", text)]
    assert [code for code in expressions if re.search(r"\b(if|and|or|is)\b|[*=!]=|\*", code)] == []


def test_accuracy_is_set_beside_the_film_mean_where_that_was_run():
    assert opening.how_often([0.7], []) == "70% of the time"
    assert opening.how_often([0.9, 0.7, 0.78], [0.71]) == (
        "about 78% of the time; the film’s reputation alone gets 71%"
    )
    assert "right 70% to 72% of" in opening.film_mean_alone([0.72, 0.7])
    assert opening.film_mean_alone([]) == ""


def test_the_abstract_gives_the_price_on_other_data_if_there_is_any():
    main, other = [Found(price=around(1))], [Found(price=around(3))]
    assert opening.black_box_lead(main, []) == "is 1.0 percentage points more accurate"
    assert opening.black_box_lead(main, other).endswith(
        "there, and is 3.0 points more accurate on other data"
    )


@pytest.mark.parametrize(
    ("main", "others", "words"),
    [
        ([WIN, TIE], [WIN], "does not clearly beat"),
        ([WIN], [WIN], "designs that we tried"),
        ([WIN], [], "designs that we tried"),
        ([WIN], [WIN, WIN, TIE], "in most of"),
        ([WIN], [WIN, TIE, LOSS], "in fewer than half of"),
        ([WIN], [TIE], "in none of"),
    ],
)
def test_the_abstract_claims_only_the_wins_that_there_are(main, others, words):
    assert words in opening.against_other_designs(main, others)


def test_the_abstract_says_whose_claims_were_tested():
    assert opening.replicated([claim("A", Verdict.NOT_COMPARABLE)]) == ""
    one = [claim("C", Verdict.REPLICATES), claim("C", Verdict.FAILS)]
    assert "of only one, and about half of those" in opening.replicated(one)
    assert "some of their claims, and most of" in opening.replicated([*one, claim("A", Verdict.REPLICATES)])


def test_false_names_are_owned_up_to_only_where_they_clearly_gain():
    for none in (placebo(4, relearned=0.1), placebo(0.1, relearned=1)):
        assert opening.false_names([none]) == opening.false_names_in_words([none]) == ""
        assert explanations.false_labels_verdict(none, []).count("%") == 0
    half, little = placebo(4, relearned=2), placebo(4, relearned=1)
    assert "recover 25% to 50% of" in opening.false_names([half, little])
    assert "wrong ones also raise it" in opening.false_names_in_words([half])
    assert explanations.false_labels_verdict(half, [(Found(label="B"), little)]).startswith(
        "That is 50% of the real gain. On B, false labels recover 25% of the real gain. Fitting can wring"
    )
    assert explanations.false_labels_verdict(placebo(4), []) == ""


def test_agreement_is_that_of_the_worst_data_set():
    assert opening.agreement([], False) == opening.inferred_agreement([truth(90)]) == ""
    assert opening.agreement([truth(97), truth(90)], False) == (
        "People have judged a small share of the traits that we give to films, "
        "and agreed with about 90% or more of those."
    )
    assert re.search("judged some of.*only genres", opening.agreement([truth(90, pairs=50)], True))
    assert "is 82%." in opening.inferred_agreement([truth(90, inferred=82)])


def test_the_revision_is_disclosed_by_the_splits_that_the_study_draws():
    def said(dataset, repeat, split="random"):
        trial = Found(dataset=dataset, label="X", protocol={"split": split, "repeat": repeat})
        return limits.splits_since_revision([trial])

    assert said("ml-1m", 1) == "The main results on X therefore come from a fresh split of the same ratings."
    assert said("ml-1m", 0).startswith("This build draws no fresh split of X")
    assert said("sample", 1) == said("ml-1m", 0, "temporal") == ""


def test_only_the_data_that_is_there_is_described():
    assert data.notes_on(["ml-100k"], False, []) == ""
    assert re.fullmatch(
        "MovieLens 1M has no tags.*timestamps.*data of Coat.", data.notes_on(["ml-1m"], True, ["Coat"])
    )


def test_the_worst_calibration_is_named():
    assert price.calibration({"A": 0.4, "B": 0.8}, {}) == "For the taste network it is 0.4 to 0.8 points."
    assert price.calibration({"A": 0.4}, {"C": 7.2, "D": 1}).endswith(
        "1.0 to 7.2 points, and is largest on C."
    )


def test_a_share_of_the_gain_is_given_only_if_the_network_lies_between():
    assert price.share_of_gain({"A": (0.7, 0.73, 0.74)}).endswith("keeps 75% on A.")
    for levels in ({}, {"A": (0.7, 0.69, 0.74)}, {"A": (0.7, 0.75, 0.74)}):
        assert price.share_of_gain(levels) == ""


class Leads(dict):
    """Accuracies, as our lead over each model."""

    def difference(self, _, model):
        return self[model]

    def best(self, models):
        return min((model for model in models if model in self), key=lambda model: self[model].value)


def test_our_own_variant_is_set_aside_only_where_it_differs_and_the_rest_are_beaten():
    def found(variant, other):
        return [Found(rival="named_network", accuracies=Leads(named_network=variant, similar_films=other))]

    assert price.variant_differs(found(TIE, WIN))
    assert not price.variant_differs(found(Estimate(0, 0, 0), WIN))
    assert price.without_variant(found(TIE, WIN)).endswith("its lead is 2.0 points.")
    assert price.without_variant(found(TIE, TIE)) == price.without_variant([Found(rival="network")]) == ""


def test_the_caption_names_only_the_intervals_that_its_table_has():
    kept, agree = "Traits kept with another seed (%)", "People agree with the traits (%)"
    assert explanations.resampling_films(["Gain from the traits (points)"]) == ""
    assert explanations.resampling_films([kept]).startswith("Intervals of traits kept resample")
    assert explanations.resampling_films([agree, kept]).startswith("Intervals of agreement and of traits")


def test_seeds_are_mentioned_only_if_there_are_several():
    def found(sd):
        return [Found(place="A", black_box="b", accuracies=Found(seeds=5, between_seeds=lambda *_: sd))]

    assert re.match("On A, .* over 5 seeds.* of 0.10 points", price.on_seeds(found(0.001)))
    assert price.on_seeds(found(None)) == ""


def test_other_data_on_which_the_price_is_unclear_is_named():
    clear, unclear = Found(place="A", price=WIN), Found(place="B", price=TIE)
    assert elsewhere.price_with_doubts([clear, unclear]).endswith("though on B the difference may be chance")
    assert "chance" not in elsewhere.price_with_doubts([clear]) + elsewhere.price_with_doubts([unclear])
    assert [bool(elsewhere.named_by_example(places)) for places in (["A"], [])] == [True, False]


def test_the_future_is_called_worse_or_rough_only_by_its_intervals():
    assert "less trustworthy" in elsewhere.against_random_split(around(77), around(1), around(3))
    assert "less trustworthy" not in elsewhere.against_random_split(around(77), around(1), around(1.3))
    assert elsewhere.rough(around(67, reach=9)).endswith("from 58% to 76%.")
    assert elsewhere.rough(around(67, reach=1)) == elsewhere.tags_left_out("genres", False) == ""
    assert [bool(elsewhere.tags_left_out("tags", allowed)) for allowed in (False, True)] == [True, False]


def test_a_failed_placebo_is_reported_and_excused_only_by_a_small_catalogue():
    def verdict(found, other, films=177):
        return explanations.shuffling_verdict(found, [(Found(label="B", facts={"movies": films}), other)])

    assert verdict(placebo(4), placebo(4)).endswith("add next to nothing.")
    assert "does not show" in verdict(placebo(4, shuffled=2), placebo(4))
    assert "keep 50% of the gain. With only 177 films" in verdict(placebo(4), placebo(4, shuffled=2))
    assert verdict(placebo(4), placebo(4, shuffled=2), films=3000).endswith("keep 50% of the gain.")


def test_losses_with_one_reason_and_on_other_data_are_reported():
    assert explanations.with_one_reason({"A": (0.7, 0.6), "B": (0.7, 0.8)}).endswith("scores higher on B.")
    assert explanations.with_one_reason({"A": (0.7, 0.6)}) == ""
    assert explanations.least_stable({"A": 0.8, "B": 0.9}, "A") == ""
    assert explanations.least_stable({"A": 0.8, "B": 0.9}, "B") == "On A, another seed keeps 80%."


def test_agreement_on_what_is_inferred_needs_judged_pairs():
    agreed = Found(share=around(82), pairs=45)
    assert people.on_inferred(agreed) == "Of the 45 inferred ones, they agreed with 82%."
    assert people.on_free_inference(Found(agreement=agreed, gain=TIE)).endswith("is then 82%.")
    assert people.on_inferred(None) == people.on_free_inference(Found(agreement=None)) == ""


def test_an_edit_that_moves_films_the_wrong_way_is_reported():
    def table(*unnamed):
        rows = [("genre", 100, -0.05, -0.06), *(("unnamed", 10, value, value - 0.002) for value in unnamed)]
        return pd.DataFrame(rows, columns=["group", "films", "value", "low"])

    assert (
        people.on_missed_films(table()) == people.on_other_films(None) == people.on_judged_films(None) == ""
    )
    assert people.on_missed_films(table(0.001)).endswith("10% of their films with enough ratings.")
    assert "the wrong way, by up to 2.2 points" in people.on_missed_films(table(0.022))
    assert "own mean" in people.on_other_films(WIN)
    assert people.on_other_films(LOSS) == "For other films it lowers the chance by 2.0 points."
    assert re.search(
        "lowers.*does not clearly", people.on_judged_films(Found(traits=9, agreed=LOSS, disagreed=TIE))
    )


@pytest.mark.parametrize(
    ("gain", "low", "high", "ending"),
    [
        (WIN, 5, 8, "worth 5 to 8 ratings"),
        (WIN, 5.9, 6.1, "worth 6 ratings"),
        (WIN, 20, 50, "worth at least 20 ratings"),
        (WIN, 0, 8, "by 2.0 points"),
        (TIE, 5, 8, "no clear difference to accuracy"),
    ],
)
def test_stated_tastes_are_worth_an_interval_of_ratings(gain, low, high, ending):
    found = Found(stated_gain=gain, worth=Estimate(low, low, high), curve=pd.DataFrame({"given": [0, 50]}))
    assert people.worth_of_stating(found).endswith(ending)


def test_a_newcomers_path_elsewhere_is_spelt_out_if_it_differs():
    rising = Found(never_falls=True)
    dipping = Found(never_falls=False, curve=pd.DataFrame({"step_high": [0.1]}))
    assert people.paths_elsewhere(rising, {"A": rising, "B": dipping}).startswith(
        "The same holds on A. On B it dips"
    )


def test_the_example_owns_up_to_a_miss_and_to_a_guess():
    assert network.outcome(True, 0.8) == "a like"
    assert network.outcome(False, 0.8) == "a dislike, so here the model was wrong"
    traits = [(Reason("a", 0, 3), 5), (Reason("b", 0, 0), -2), (Reason("c", 0, 3), 0)]
    assert network.tastes(traits, "student") == (
        "The model estimates that the student has a taste for “a” (+5), and a distaste for "
        "“b” (−2, a guess from their other tastes). Next to nothing comes from “c”."
    )
    assert network.tastes([], "student") == ""


def test_the_map_names_only_the_kinds_of_link_and_trait_that_it_has():
    links = pd.DataFrame([("a", "b", 0.5), ("c", "d", -0.4)], columns=["first", "second", "correlation"])
    assert re.fullmatch("The closest.*“a”.*“b”. The most opposed.*“c”.*“d”.", network.extreme_links(links))
    assert "opposed" not in network.extreme_links(links[:1])
    assert "make up 3 of them" in network.origin_of_traits(3, 0.2)
    assert "20% are inferred" in network.origin_of_traits(0, 0.2)
    assert network.origin_of_traits(0, 0) == ""


@pytest.mark.parametrize(
    ("names", "items", "trivial"),
    [
        (["colour: red", "colour: blue"], [[0], [1]], True),
        (["1980s", "1990s"], [[0], [1]], True),
        (["for men", "for women"], [[0, 1, 2], [3, 4, 5]], True),
        (["violent", "for women", "for men"], [[0, 3], [3, 4, 5], [0, 1, 2]], True),
        (["violent", "heartwarming"], [[0], [1]], False),
        (["colour: red", "cut: long"], [[0], [1]], False),
        (["1980s", "quirky"], [[0], [1]], False),
        (["topic: war", "topic: love"], [[0, 1], [1, 2]], False),
    ],
)
def test_an_opposition_by_construction_is_no_finding(names, items, trivial):
    has = np.column_stack([np.isin(range(6), each) for each in items])
    assert opposed_anyway(names, has)[0, 1] == trivial


def test_checks_and_untested_claims_are_told_from_verdicts():
    agrees, differs, absent = (
        claim("D", verdict, False) for verdict in (Verdict.REPLICATES, Verdict.FAILS, Verdict.NOT_COMPARABLE)
    )
    assert "does agree" in recipes.on_checks_of_d([agrees])
    assert "does not wholly agree" in recipes.on_checks_of_d([agrees, differs])
    assert recipes.on_checks_of_d([absent]) == ""
    assert recipes.claims_table([differs]).rows[0][:2] == ["A claim", "Check: fails"]
    assert recipes.claims_table([claim("C", Verdict.FAILS), differs]).rows[0][:2] == ["C. A claim", "Fails"]
    untested = [claim("A", Verdict.NOT_COMPARABLE, reason="Other data.")] * 2
    assert recipes.why_untested(untested) == ["**Study A, 2 claims.** Other data."]
