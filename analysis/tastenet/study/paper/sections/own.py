"""The report on a user's own ratings: its summary, its traits, and what was read."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from tastenet.errors import LeftOut
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.names import Nouns
from tastenet.study.paper import wording
from tastenet.study.paper.markup import capital, count, counted, joined, listing, percent, quoted, titled
from tastenet.study.paper.sections.network import Traits
from tastenet.study.paper.sections.own_scores import Likes, Lists, Ratings
from tastenet.study.paper.sections.own_standings import BestAndWorst
from tastenet.study.paper.sections.provenance import Provenance
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results
from tastenet.study.traits import COMMON, showcase

STRONG = 0.4  # a correlation


class OwnTraits(Traits):
    def __init__(self, results: Results) -> None:
        super().__init__(results)
        placebo, nouns = showcase(results).find(Placebo), results.nouns
        gain = placebo.real.gain if placebo else None
        self.doubtful = gain is None or gain.sign <= 0
        self.origin = nouns.reworded(self.origin)
        self.gain = (
            f"We also fitted it with no traits. Adding the traits {wording.effect_on_accuracy(gain)}."
            if gain
            else ""
        )
        self.finding = joined(
            f"The {nouns.items} are described by {counted(len(self.traits), 'trait')}.",
            tastes_finding(placebo, self.traits, self.links),
        )


def tastes_finding(placebo: Placebo | None, traits: pd.DataFrame, links: pd.DataFrame) -> str:
    if placebo is None or placebo.real.gain.sign <= 0:
        return "Knowing people’s tastes for them does not clearly help to predict."
    # A headline needs a strong link between traits that many items have.
    common = set(traits.loc[traits["items"] >= COMMON, "trait"])
    firm = links[links[["first", "second"]].isin(common).all(axis=1) & (links["correlation"] >= STRONG)]
    return joined(
        f"A model of people’s tastes for them tells high ratings from low ones "
        f"{percent(placebo.real.accuracy.value)} of the time, "
        f"against {percent(placebo.no_traits.value)} without them.",
        *(
            f"The tastes for {quoted(first)} and for {quoted(second)} go together."
            for first, second in firm[["first", "second"]].to_numpy()[:1]
        ),
    )


class Reading:
    def __init__(self, results: Results) -> None:
        facts, nouns = results.data("own").facts, results.nouns
        self.sizes = (
            f"{counted(facts['ratings'], 'rating')} of {counted(facts['movies'], nouns.item, nouns.items)} "
            f"by {counted(facts['users'], nouns.user, nouns.users)}"
        )
        self.files, self.layout = listing(map(quoted, facts["inputs"])), how_read(facts, nouns)
        self.notes = [nouns.reworded(note) for note in facts["notes"]]
        self.dropped = Table(
            "dropped",
            ["Reason", capital(_entry(facts)) + "s"],
            [[nouns.reworded(why), count(rows)] for why, rows in facts["dropped"].items()],
        )
        self.built = Provenance(results)
        main = results.trials[0]
        lost = facts["users"] - main.facts["users"] if main.step("history") else 0
        self.short_histories = short_histories(lost, nouns)


def how_read(facts: dict[str, Any], nouns: Nouns) -> str:
    low, high = facts["scale"]
    roles = {"user": nouns.user, "movie": nouns.item, "item": nouns.item}
    columns = [f"{quoted(name)} as the {roles.get(role, role)}" for role, name in facts["columns"].items()]
    cells = "Each filled cell" + " but a 0" * (facts["layout"] == "matrix" and low > 0)
    return joined(
        f"The scale runs from {low:g} to {high:g}.".replace("-", "−") * (low < high),
        f"We took {listing(columns)}."
        if facts["layout"] == "long"
        else f"{cells} was read as one {nouns.user}’s rating of one {nouns.item}.",
    )


def short_histories(users: int, nouns: Nouns) -> str:
    if not users:
        return ""
    return (
        f"The traits and the prediction of likes leave out {counted(users, nouns.user, nouns.users)} "
        "with too few ratings. The other results include them."
    )


class Summary:
    def __init__(self, results: Results) -> None:
        reading, facts = Reading(results), results.data("own").facts
        self.sizes = reading.sizes + ", counting those of the test file, on which the models are scored" * (
            results.trials[0].protocol["split"] == "given"
        )
        parts: dict[str, Callable[[Results], BestAndWorst | OwnTraits | Likes | Ratings | Lists]] = {
            "Best and worst": BestAndWorst,
            "Tastes": OwnTraits,
            "Likes": Likes,
            "Ratings": Ratings,
            "Lists": Lists,
        }
        self.findings = []
        for title, section in parts.items():
            with suppress(LeftOut):
                found = section(results)
                more = found.readable if isinstance(found, Likes) else ""
                self.findings.append(titled(title, found.finding + more))
        self.losses = losses(sum(facts["dropped"].values()), _entry(facts), bool(reading.built.left_out))
        self.has_page = facts["scale"][0] < facts["scale"][1]


def _entry(facts: dict[str, Any]) -> str:
    """What is dropped from the user's file: in a wide table, a row holds many ratings."""
    return "row" if facts["layout"] == "long" else "rating"


def losses(dropped: int, entry: str, gaps: bool) -> str:
    return joined(
        f"We dropped {counted(dropped, entry)} on reading"
        f"{', which the counts above exclude' * bool(dropped)}.",
        "Some analyses could not be run." * gaps,
    )
