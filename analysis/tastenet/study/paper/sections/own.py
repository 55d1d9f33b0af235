"""The report on a user's own ratings."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import DRAWS, Estimate
from tastenet.evaluation.scores import Scores
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.analyses.standings import Standings
from tastenet.study.names import BASELINES, BLACK_BOXES, MEANINGS, READABLE_RIVALS, Nouns, in_prose
from tastenet.study.paper import wording
from tastenet.study.paper.markup import count, counted, interval, listing, number, percent, quoted
from tastenet.study.paper.sections.network import Traits
from tastenet.study.paper.sections.provenance import Provenance
from tastenet.study.paper.sections.scoring import added_models, by_metric
from tastenet.study.paper.tables import Table
from tastenet.study.prices import OURS
from tastenet.study.results import Results, TrialResults
from tastenet.study.traits import showcase

SHOWN = 10
COMMON, STRONG = 20, 0.4  # items with a trait, and a correlation
RATING_MODELS = ("global_mean", "baseline", "biases", "user_knn_centred", "item_knn", "bayesian_factors")
LIST_MODELS = ("popularity", "hybrid", "item_knn", "als", "ease", "recommender", "taste_list")


def _main_trial(results: Results, task: str) -> TrialResults:
    step = f"scores/{task}"
    planned = [trial for trial in results.trials if step in trial.spec["steps"] and trial.dataset == "own"]
    if not planned:
        raise LeftOut("it is not part of this study")
    planned[0].step(step).required()
    return planned[0]


def _explained(name: str, scores: Scores, models: list[str], metrics: tuple[str, str], nouns: Nouns) -> Table:
    """With what each model predicts from, and the best on the first metric in bold."""
    table = by_metric(name, scores, models, metrics, nouns, bold=scores.best(metrics[0], models))
    meanings = [nouns.reworded(MEANINGS.get(model, "Your own")) for model in models if model in scores]
    rows = [[title, meaning, *values] for (title, *values), meaning in zip(table.rows, meanings, strict=True)]
    return replace(table, header=["Model", "What it uses", *table.header[1:]], rows=rows)


class BestAndWorst:
    def __init__(self, results: Results) -> None:
        _, found = results.first_found(Standings)
        nouns, items = results.nouns, found.items
        self.items, self.shares = items.rename(columns={"value": "adjusted"}), found.shares
        shown, item = min(SHOWN, max(1, len(items) // 2)), nouns.reworded("Film")
        first, last = (nouns.named(items["item"].iloc[end]) for end in (0, -1))
        if found.shares is None:
            rows = [[row["item"], count(row["ratings"])] for row in items.head(2 * SHOWN).to_dict("records")]
            self.best = Table("most-chosen", [item, nouns.reworded("Users")], rows)
            users = counted(items["ratings"].iloc[0], nouns.user, nouns.users)
            self.finding = f"The most chosen {nouns.item} is {first}, with {users}."
            return
        header = [item, "Adjusted rating", "Plain mean", "Ratings"]
        self.best = Table("best", header, _rows(items.head(shown)))
        self.worst = Table("worst", header, _rows(items[::-1].head(shown)))
        self.median = counted(round(found.median_per_item), "rating")
        self.rest = 1 - round(found.shares.items, 2) - round(found.shares.users, 2)
        average = items["value"].mean()
        self.average = number(average, 2)
        self.above, self.below = int((items["low"] > average).sum()), int((items["high"] < average).sum())
        top, bottom = (Estimate.of(items.iloc[end]) for end in (0, -1))
        self.finding = (
            f"After allowing for who rated them, {first} comes first with {number(top.value, 2)}, "
            f"and {last} comes last with {number(bottom.value, 2)}."
        )
        for_first, for_last = contenders(items, top), contenders(items, bottom)
        if for_first == len(items) - 1:
            self.finding += " Even these two do not clearly differ, so the order is uncertain."
        elif for_first or for_last:
            self.finding += (
                f" Allowing for chance, {counted(for_first, 'other')} could be as good as the first, "
                f"and {counted(for_last, 'other')} as bad as the last."
            )


def contenders(items: pd.DataFrame, one: Estimate) -> int:
    """How many of the other items do not clearly differ from this one of them."""
    reach = np.hypot(items["high"] - items["low"], one.high - one.low) / 2
    return int(((items["value"] - one.value).abs() <= reach).sum()) - 1


def _runner_up(scores: Scores, models: list[str], metric: str) -> str:
    """Says so if the best model's lead over the next may be chance."""
    best = scores.best(metric, models)
    others = [model for model in models if model in scores and model != best]
    if not others or scores.advantage(best, second := scores.best(metric, others), metric) > 0:
        return ""
    return f", though not clearly ahead of {in_prose(second)}"


def _rows(items: pd.DataFrame) -> list[list[str]]:
    return [
        [row["item"], interval(row, 2), number(row["mean"], 2), count(row["ratings"])]
        for row in items.to_dict("records")
    ]


class Likes:
    def __init__(self, results: Results) -> None:
        trial, nouns = _main_trial(results, "preference"), results.nouns
        scores = trial.scores("preference")
        models = [*BASELINES, *READABLE_RIVALS, OURS, *BLACK_BOXES, *added_models(results, "preference")]
        if {OURS, "named_network"} <= set(scores.models) and scores.difference(
            OURS, "named_network", "auc"
        ) == wording.NO_DIFFERENCE:
            models.remove("named_network")
        best, baseline = scores.best("accuracy", models), scores.best("accuracy", list(BASELINES))
        self.scores = _explained("likes", scores, models, ("accuracy", "auc"), nouns)
        self.rows, self.given = counted(scores.n, "rating"), trial.protocol["split"] == "given"
        self.holdout, self.least_ratings = trial.protocol["holdout"], trial.protocol["min_user_ratings"]
        self.margin = number(results.plan["labels"]["band"] * trial.scale.star, 2)

        def accuracy(model: str) -> str:
            return percent(scores.get(model, "accuracy").value)

        def against(model: str, rival: str) -> str:
            return wording.accuracy_against(scores.difference(model, rival, "accuracy"), in_prose(rival))

        self.finding = nouns.reworded(
            f"The best model tells a user’s high ratings from their low ones {accuracy(best)} of the time."
        )
        if best != "majority" and "majority" in scores:
            self.finding += f" Always giving the commoner answer scores {accuracy('majority')}."
        self.best = nouns.reworded(f"{in_prose(best)}{_runner_up(scores, models, 'accuracy')}")
        self.readable = (
            f" The model that explains itself scores {accuracy(OURS)}."
            if OURS in scores and best != OURS
            else ""
        )
        self.personal = self.price = ""
        if OURS in scores:
            self.personal = nouns.reworded(
                f"The taste network, which explains its predictions, {against(OURS, baseline)}, "
                "the strongest baseline that knows nothing of taste."
            )
            if boxes := [model for model in BLACK_BOXES if model in scores]:
                box = scores.best("accuracy", boxes)
                self.price = nouns.reworded(f"It {against(OURS, box)}, the best model that cannot be read.")


class Ratings:
    def __init__(self, results: Results) -> None:
        scores = _main_trial(results, "rating").scores("rating")
        models = [*RATING_MODELS, *added_models(results, "rating")]
        best = scores.best("rmse", models)
        self.scores = _explained("ratings", scores, models, ("rmse", "mae"), results.nouns)
        self.best = results.nouns.reworded(f"{in_prose(best)}{_runner_up(scores, models, 'rmse')}")
        self.finding = (
            f"The best model misses a rating by {number(scores.get(best, 'mae').value, 2)} on average."
        )
        if best != "global_mean" and "global_mean" in scores:
            error = number(scores.get("global_mean", "mae").value, 2)
            self.finding += f" Always guessing the overall mean misses by {error}."
            if scores.advantage(best, "global_mean", "mae") <= 0:
                self.finding += " The difference may be chance."


class Lists:
    def __init__(self, results: Results) -> None:
        trial, nouns = _main_trial(results, "ranking"), results.nouns
        scores, metric = trial.scores("ranking"), results.list_metric
        self.length, self.implicit = results.plan["list_length"], trial.scale.implicit
        self.high = number(trial.scale.from_stars(results.plan["labels"]["like"]), 1)
        models = [*LIST_MODELS, *added_models(results, "ranking")]
        best = scores.best(metric, models)
        self.scores = _explained("lists", scores, models, (metric, "coverage"), nouns)
        self.finding = f"No model makes better lists than simply offering the most popular {nouns.items}."
        if best != "popularity" and "popularity" in scores:
            clearly = "clearly" if scores.advantage(best, "popularity", metric) > 0 else "not clearly"
            self.finding = (
                f"The best model’s lists are {clearly} better than offering the most popular {nouns.items}."
            )
        self.best = nouns.reworded(f"{in_prose(best)}{_runner_up(scores, models, metric)}")
        self.has_taste_list = "taste_list" in scores


class OwnTraits(Traits):
    def __init__(self, results: Results) -> None:
        super().__init__(results)
        placebo = showcase(results).find(Placebo)
        self.helps = placebo is not None and placebo.real.gain.sign > 0
        self.gain = wording.effect_on_accuracy(placebo.real.gain) if placebo else ""
        self.finding = f"The {results.nouns.items} are described by {counted(len(self.traits), 'trait')}."
        if not self.helps:
            self.finding += " Knowing people’s tastes for them does not clearly help to predict."
        else:
            self.finding += f" Having them {self.gain.replace(' points', ' percentage points')}."
            # A headline needs a strong link between traits that many items have.
            common = self.traits.loc[self.traits["items"] >= COMMON, "trait"]
            firm = self.links[self.links[["first", "second"]].isin(set(common)).all(axis=1)]
            for first, second, _ in firm[firm["correlation"] >= STRONG].head(1).to_numpy():
                self.finding += f" The tastes for {quoted(first)} and for {quoted(second)} go together."


class Reading:
    def __init__(self, results: Results) -> None:
        facts, nouns = results.data("own").facts, results.nouns
        self.sizes = (
            f"{counted(facts['ratings'], 'rating')} of {counted(facts['movies'], nouns.item, nouns.items)} "
            f"by {counted(facts['users'], nouns.user, nouns.users)}"
        )
        self.files, (self.low, self.high) = listing(map(quoted, facts["inputs"])), map(float, facts["scale"])
        roles = {"user": nouns.user, "movie": nouns.item, "item": nouns.item}
        self.columns = [
            f"{quoted(name)} as the {roles.get(role, role)}" for role, name in facts["columns"].items()
        ]
        self.layout = facts["layout"]
        self.notes = [nouns.reworded(note) for note in facts["notes"]]
        dropped: dict[str, int] = facts["dropped"]
        self.dropped = Table(
            "dropped",
            ["Reason", "Rows"],
            [[nouns.reworded(why), count(rows)] for why, rows in dropped.items()],
        )
        self.built, self.resamples = Provenance(results), DRAWS
        main = results.trials[0]
        self.short_histories = facts["users"] - main.facts["users"] if main.step("history") else 0


class Summary:
    def __init__(self, results: Results) -> None:
        reading = Reading(results)
        self.sizes, self.findings = reading.sizes, []
        self.has_test = results.trials[0].protocol["split"] == "given"
        parts: dict[str, Callable[[Results], BestAndWorst | OwnTraits | Likes | Ratings | Lists]] = {
            "Best and worst": BestAndWorst,
            "Tastes": OwnTraits,
            "Likes": Likes,
            "Ratings": Ratings,
            "Lists": Lists,
        }
        for title, section in parts.items():
            with suppress(LeftOut):
                found = section(results)
                more = found.readable if isinstance(found, Likes) else ""
                self.findings.append((title, found.finding + more))
        rows = sum(results.data("own").facts["dropped"].values())
        self.dropped = f"{counted(rows, 'row')} {'was' if rows == 1 else 'were'} dropped"
        self.gaps = bool(reading.built.left_out)
        self.has_page = reading.low < reading.high
