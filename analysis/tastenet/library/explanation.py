"""One prediction in full, as numbers, a sentence or a picture."""

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from tastenet.models.traits.person import FILM_QUALITY, Person

if TYPE_CHECKING:
    from matplotlib.axes import Axes

QUALITY_REASON = "film quality"


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why a person has this chance of liking an item: ``base + reasons["effect"].sum() == chance``.

    Attributes
    ----------
    chance : float
        Of a like rather than a dislike.
    base : float
        This person's chance for an item of average quality with no traits.
    reasons : DataFrame
        A row for the item's quality and for each of its traits, the largest first. `reason` is the
        trait's name or "film quality", `effect` its share of the move from base to chance, `log_odds`
        the same on the scale on which the model adds, and `without` the chance with it removed.
    """

    title: str
    chance: float
    base: float
    reasons: pd.DataFrame

    @classmethod
    def of(cls, person: Person, film: int, title: str) -> "Explanation":
        found, model = person.explain(film), person.model
        names, words = [], []
        for trait, effect in zip(found.traits, found.effects, strict=True):
            if trait == FILM_QUALITY:
                names.append(QUALITY_REASON)
                good = model.design[film, 1] >= 0
                contrary = ", which counts the other way for you" * bool(effect and (effect > 0) != good)
                words.append(f"{'well' if good else 'less'} liked by others{contrary}")
            else:
                names.append(model.names[trait])
                shown = "you like" if effect > 0 else "you like less than others do"
                guessed = f"your other tastes suggest you would{'' if effect > 0 else ' not'} like"
                said = shown if person.films_with_trait[trait] else guessed
                words.append(f"{names[-1]}, which {said}" if abs(effect) >= 0.005 else names[-1])
        columns = {
            "reason": names,
            "effect": found.effects,
            "log_odds": found.log_odds,
            "without": found.without,
        }
        return cls(title, found.chance, found.base, pd.DataFrame(columns | {"words": words}))

    def __repr__(self) -> str:
        lines = [
            f"{effect * 100:+z5.0f}  {words}"
            for effect, words in self.reasons[["effect", "words"]].to_numpy()
        ]
        return "\n".join(
            [f"{self.title}: {self.chance:.0%} chance of a like", f"{self.base:5.0%}  to start with", *lines]
        )

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """A waterfall from the base to the chance, on new axes unless `ax` is given."""
        from tastenet.library.plots import waterfall

        return waterfall(self, ax)
