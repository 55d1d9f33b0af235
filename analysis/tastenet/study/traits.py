"""What a fitted taste network says of its catalogue: the traits, and which tastes go together."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.data.titles import display_title
from tastenet.errors import LeftOut
from tastenet.models.traits.model import FIRST_TRAIT, TraitModel
from tastenet.study.analyses.example import Example
from tastenet.study.results import Results, TrialResults, step_of

STEP = "preference/taste_network"
EXAMPLES = 3
FAINT = 0.15  # a weaker correlation is not drawn
COMMON = 20  # items with a trait; a taste for a rarer one is poorly known
NEARLY_ALL = 0.9
# "colour: red" is a value of the column "colour", and "1990s" one of the decades.
COLUMN = re.compile(r"[^:]+(?=:)|(?=\d{3}0s$)")
MOST_TRAITS, MOST_OPPOSED, MOST_LINKS = 30, 3, 3
# The genome excerpt has too few films to show the traits at their best known.
SHOWCASES = ("ml-25m", "ml-1m")


@dataclass(frozen=True)
class Catalogue:
    """`traits` has each one's number of films and its examples, the most used first. `links` has the pairs
    of tastes that the map joins, and their correlation over people, the strongest first, and whether the
    two are `trivially_opposed`."""

    trial: TrialResults
    traits: pd.DataFrame
    links: pd.DataFrame
    inferred: float

    @property
    def drawn_links(self) -> pd.DataFrame:
        """The strongest links among the most used traits: a few to each, so that a figure can show them."""
        enough = min(COMMON, self.trial.facts["movies"] // 10)
        names = self.traits.loc[self.traits["items"] >= enough, "trait"][:MOST_TRAITS]
        links = self.links[self.links["first"].isin(names) & self.links["second"].isin(names)]
        together, drawn = [], Counter[str]()
        for place, first, second in links.loc[
            links["correlation"] >= FAINT, ["first", "second"]
        ].itertuples():
            # A full trait may still take one more link, to a trait that would otherwise be missing.
            if max(drawn[first], drawn[second]) < MOST_LINKS + (not drawn[first] or not drawn[second]):
                drawn.update([first, second])
                together.append(place)
        together = sorted(together)[: MOST_TRAITS + MOST_OPPOSED]
        opposed = links[(links["correlation"] <= -FAINT) & ~links["trivially_opposed"]]
        return pd.concat([links.loc[together], opposed.head(MOST_OPPOSED)])


def showcase(results: Results, *steps: str) -> TrialResults:
    """The trial whose network the text shows."""
    trials = [
        trial for trial in results.having(STEP, *steps) if trial.protocol["split"] in ("random", "given")
    ]
    if not trials:
        raise LeftOut(
            next(filter(None, map(results.why_not, [STEP, *steps])), "the taste network was not run")
        )
    return next((trial for name in SHOWCASES for trial in trials if trial.dataset == name), trials[0])


def catalogue(results: Results) -> Catalogue:
    trial = showcase(results)
    model, movies = TraitModel.from_result(trial.step(STEP)), trial.step("history").tables["movies"]
    strengths, counts = model.design[:-1, FIRST_TRAIT:], model.films.counts
    used = np.flatnonzero(counts @ strengths)
    if not len(used):
        raise LeftOut(
            "nothing describes the films, and they have too few ratings to be grouped by their audience"
        )
    used = used[np.argsort(-(counts @ strengths)[used], kind="stable")]

    def examples(trait: int) -> str:
        typical = strengths[:, trait] * np.sqrt(counts)
        best = np.argsort(-typical, kind="stable")[: min(EXAMPLES, np.count_nonzero(typical))]
        return "; ".join(map(display_title, movies["title"].iloc[best]))

    traits = pd.DataFrame({"trait": [model.names[trait] for trait in used]})
    traits["items"] = np.count_nonzero(strengths[counts > 0][:, used], axis=0)
    traits["by_example"] = np.take(model.by_example, used)
    traits["examples"] = [examples(trait) for trait in used]
    stated = (model.films.strengths > 0) & (counts > 0)[:, None]
    return Catalogue(trial, traits, links(model, used), float(model.films.inferred[stated].mean()))


def links(model: TraitModel, traits: np.ndarray) -> pd.DataFrame:
    among, taste_map = np.ix_(FIRST_TRAIT + traits, FIRST_TRAIT + traits), model.prior.taste_map
    covariance = taste_map.covariance[among]
    correlation = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    first, second = np.nonzero(taste_map.links[among])
    names = np.array(model.names, object)[traits]
    table = pd.DataFrame(
        {"first": names[first], "second": names[second], "correlation": correlation[first, second]}
    )
    has = model.design[:-1, FIRST_TRAIT + traits][model.films.counts > 0] > 0
    table["trivially_opposed"] = (table["correlation"] < 0) & opposed_anyway(names, has)[first, second]
    return table.sort_values("correlation", key=abs, ascending=False, kind="stable", ignore_index=True)


def opposed_anyway(names: Iterable[str], has: np.ndarray) -> np.ndarray:
    """Traits × traits, from whether each item `has` each: the pairs whose opposition is no finding.

    To favour one value of a column is to disfavour the others. And if two traits divide the items between
    them, to be opposed to one is just to go with the other.
    """
    columns = [found and found[0] for found in map(COLUMN.match, names)]
    one_column = np.array([[one is not None and one == other for other in columns] for one in columns])
    shared, shares = has.T.astype(float) @ has, has.mean(axis=0)
    two_sided = ((shared == 0) & (shares[:, None] + shares >= NEARLY_ALL)).any(axis=1)
    return ((shared == 0) & one_column) | two_sided[:, None] | two_sided


def worked_example(results: Results) -> tuple[TrialResults, Example]:
    trial = showcase(results, step_of(Example))
    return trial, trial.found(Example)


def whole_points(example: Example) -> list[int]:
    """The reasons' effects, rounded so that they add up to the rounded move in chance."""
    exact = 100 * np.array([reason.effect for reason in example.reasons])
    rounded = np.floor(exact).astype(int)
    short = round(100 * example.chance) - round(100 * example.base) - rounded.sum()
    order = np.argsort(rounded - exact, kind="stable")
    rounded += short // len(order)
    rounded[order[: short % len(order)]] += 1
    return rounded.tolist()
