"""One person's view of a fitted taste network."""

import html
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tastenet.library.explanation import Explanation
from tastenet.library.items import Items
from tastenet.models.contract import best_columns
from tastenet.models.traits.lists import list_scores
from tastenet.models.traits.person import Person

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pgmpy.models import DiscreteBayesianNetwork

NORMAL_95 = 1.96


class Viewer:
    """One person's tastes, chances and reasons. `TasteNetwork.viewer` and `TasteNetwork.user` make one."""

    def __init__(self, items: Items, person: Person) -> None:
        self._items, self._person = items, person

    @property
    def tastes(self) -> pd.DataFrame:
        """A row for each trait, best liked first.

        `taste` is the stars that the trait adds for this person at strength 1, beyond what it adds for
        other people, and `low` and `high` bound its 95% interval. `films` counts their rated items that
        have it. Where that is 0, the taste is inferred from their other tastes.
        """
        person = self._person
        margin = NORMAL_95 * person.spread
        columns = {"trait": pd.array(person.model.names, "str"), "taste": person.tastes}
        columns |= {
            "low": person.tastes - margin,
            "high": person.tastes + margin,
            "films": person.films_with_trait,
        }
        return pd.DataFrame(columns).sort_values("taste", ascending=False, kind="stable", ignore_index=True)

    def predict(self, items: Any) -> np.ndarray:
        """The chance of a like for each of these ids."""
        return self._person.chances()[self._items.ids.rows(items)]

    def explain(self, item: Any) -> Explanation:
        """The chance for one item, with all of its reasons."""
        film = self._items.ids.row(item)
        return Explanation.of(
            self._person, film, self._items.titles[film] if film >= 0 else f"{item} (unknown)"
        )

    def recommend(self, n: int = 10) -> pd.DataFrame:
        """The `n` unrated items likeliest to be liked, among those with enough ratings to judge.

        The columns are rank, item, chance and title.
        """
        person = self._person
        scores = list_scores(person.model, person.people, slice(1))
        scores[0, person.films[person.films >= 0]] = -np.inf
        lists = best_columns(scores, self._items.list_length(n))
        return self._items.list_table(lists, person.chances()[lists])[1]

    def to_pgmpy(self, item: Any) -> "DiscreteBayesianNetwork":
        """This person and one item as a discrete network, whose node `like` has nearly the model's chance."""
        from tastenet.models.traits.bayes_net import film_network

        return film_network(self._person, self._items.ids.row(item)).to_pgmpy()

    def plot(self, n: int = 16, ax: "Axes | None" = None) -> "Axes":
        """The `n` clearest tastes with their intervals. A hollow dot is inferred from other tastes."""
        from tastenet.library.plots import taste_intervals

        return taste_intervals(self._clearest(n), ax)

    def __repr__(self) -> str:
        return f"{self._heading()}\n{self._clearest(10).round(2).to_string(index=False)}"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._heading())}</p>{self._clearest(10).round(2).to_html(index=False)}"

    def _heading(self) -> str:
        films = self._person.films
        unknown = f" ({(films < 0).sum():,} of unknown items)" if (films < 0).any() else ""
        return f"The clearest tastes, in stars, from {len(films):,} rating{'s' * (len(films) != 1)}{unknown}:"

    def _clearest(self, n: int) -> pd.DataFrame:
        tastes = self.tastes
        clarity = tastes["taste"].abs() / (tastes["high"] - tastes["low"])
        return tastes.loc[clarity.nlargest(n).index.sort_values()]
