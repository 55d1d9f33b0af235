"""The public taste network."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.own.reader import Source, read_person
from tastenet.data.titles import display_title
from tastenet.errors import InputError
from tastenet.features.labels import Labels
from tastenet.library import tables
from tastenet.library.base import Model
from tastenet.library.explanation import Explanation
from tastenet.library.ids import listed
from tastenet.library.items import Items
from tastenet.library.viewer import Viewer
from tastenet.models import taste_network
from tastenet.models.contract import Prediction, Problem, best_columns
from tastenet.models.traits.fitting import fit_traits, people_of
from tastenet.models.traits.lexicon import stated_tastes
from tastenet.models.traits.lists import list_scores
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.people import People, log_odds, sigmoid
from tastenet.models.traits.person import Person
from tastenet.models.traits.settings import TraitSettings
from tastenet.store import Stored
from tastenet.threads import slices

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

SCORES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class _Fit(Stored):
    """User u rated `films[starts[u]:starts[u + 1]]`. The last row of `people` is a stranger's."""

    model: TraitModel
    people: People
    titles: pd.DataFrame
    starts: np.ndarray
    films: np.ndarray
    stars: np.ndarray

    def rows_of(self, user: int) -> slice:
        return slice(*self.starts[user : user + 2]) if user >= 0 else slice(0)


class TasteNetwork(Model[TraitSettings, _Fit]):
    """A Bayesian network that predicts whether a person will like an item, with nothing hidden.

    Each item has a quality and at most five named traits, and each person has a taste for every trait:

        log odds of a like = base + slope × (regard × quality + Σ taste × strength)

    The base and the slope come from how the person uses the scale, and regard is how closely they follow
    the crowd. A like is a rating more than 0.4 stars (of five) above the person's mean, and the chance is
    of a like rather than a dislike as far below it.

    Parameters
    ----------
    seed : int
    traits : int, default 100
        The most traits that the catalogue may have.
    per_film : int, default 5
        The most that one item may have.
    infer : bool, default True
        Whether an item may get a mood that nobody tagged it with. Facts are never inferred.
    links : int, default 8
        How many other tastes each taste may depend on.

    Examples
    --------
    >>> model = tastenet.TasteNetwork(seed=1).fit(ratings, items=films)  # doctest: +SKIP
    >>> model.explain(user=1, item=6).reasons  # doctest: +SKIP
    >>> model.viewer({6: 5, 50: 4.5, 19: 1}, less=["horror"]).recommend(5)  # doctest: +SKIP
    """

    TASKS = ("preference", "preference3", "ranking")
    _settings_class, _fit_class = TraitSettings, _Fit

    def predict(self, pairs: Source) -> np.ndarray:
        """The chance of a like for each row of a table with the columns user and item.

        An unknown user or item gets the prediction for a stranger.
        """
        fit, rows = self._fitted, self._pairs(pairs)
        return sigmoid(log_odds(fit.model, fit.people, rows.user, rows.movie))

    def explain(self, user: Any, item: Any) -> Explanation:
        """One prediction with all of its reasons: `.chance`, `.base` and `.reasons`, which add up."""
        return self.user(user).explain(item)

    def recommend(self, users: Any = None, n: int = 10) -> pd.DataFrame:
        """For each user, the `n` unrated items likeliest to be liked, among those with enough ratings.

        `users` is an id, a list of ids, or None for everyone. The columns are user, rank, item, chance
        and title.
        """
        fit, items = self._fitted, self._items
        ids = listed(self._training.users.own if users is None else users)
        rows, step = self._training.users.rows(ids), max(1, SCORES_AT_ONCE // len(items.ids))
        lists = np.empty((len(rows), items.list_length(n)), np.int32)
        for part in slices(len(rows), step):
            scores = list_scores(fit.model, fit.people, rows[part])
            for own, user in zip(scores, rows[part], strict=True):
                own[fit.films[fit.rows_of(user)]] = -np.inf
            lists[part] = best_columns(scores, lists.shape[1])
        odds = log_odds(fit.model, fit.people, rows.repeat(lists.shape[1]), lists.ravel())
        person, table = items.list_table(lists, sigmoid(odds).reshape(lists.shape))
        table.insert(0, "user", ids.to_numpy()[person])
        return table

    def user(self, user: Any) -> Viewer:
        """One of the users that the model was fitted to, with their `tastes` and a `plot` of them."""
        fit, row = self._fitted, self._training.users.row(user)
        own = fit.rows_of(row)
        person = Person.of(fit.model, fit.films[own], fit.stars[own], complete=True)
        # The stored numbers, so that `explain` and `predict` agree to the last digit.
        stored = People(*(values[[row]] for values in vars(fit.people).values()))
        return Viewer(self._items, replace(person, people=stored))

    def viewer(
        self,
        ratings: Source | Mapping[Any, float] | pd.Series | None = None,
        more: Iterable[str] | str = (),
        less: Iterable[str] | str = (),
        *,
        complete: bool = False,
    ) -> Viewer:
        """Someone new. Nothing is refitted.

        Parameters
        ----------
        ratings : DataFrame, path or dict, optional
            Columns item and rating, or ``{item: rating}``, on the scale that the model was fitted to.
        more, less : lists of traits
            Stated tastes. Each moves that taste, and those that go with it, from what the ratings say.
        complete : bool, default False
            Whether these are all of the person's ratings, so that a like is measured from exactly their
            mean, as for a fitted user. Otherwise that mean is uncertain.
        """
        model = self._fitted.model
        if ratings is None or isinstance(ratings, Mapping | pd.Series):
            given = dict({} if ratings is None else ratings)
            ratings = pd.DataFrame({"item": [*given], "rating": [*given.values()]})
        table = read_person(ratings, model.scale)
        films = self._training.items.rows(table["item"])
        if len(films) and (films < 0).all():
            example = self._training.items.own[model.films.counts.argmax()]
            raise InputError(f"The model knows none of the rated items. Use its ids, such as {example}.")
        stated = stated_tastes(
            model.names, *([names] if isinstance(names, str) else names for names in (more, less))
        )
        stars = model.scale.to_stars(table["rating"].to_numpy(float))
        return Viewer(self._items, Person.of(model, films, stars, stated, complete=complete))

    def to_pgmpy(self, item: Any, user: Any = None) -> "DiscreteBayesianNetwork":
        """One item and one user (by default a stranger) as a discrete pgmpy network.

        Its nodes are ``taste_for_<trait>``, ``compatibility_with_<trait>``, ``appeal`` and ``like``.
        """
        return (self.viewer() if user is None else self.user(user)).to_pgmpy(item)

    @property
    def item_traits(self) -> pd.DataFrame:
        """Columns item, trait, strength, and `inferred`: true where the data did not give that trait."""
        return tables.item_traits(self._items)

    @property
    def items(self) -> pd.DataFrame:
        """Columns item, title, ratings (their number) and quality, in stars above the average."""
        return tables.items(self._items)

    @property
    def traits(self) -> pd.DataFrame:
        """Columns trait, items (how many have it), spread (of tastes, in stars) and by_example."""
        return tables.traits(self._fitted.model)

    @property
    def taste_map(self) -> pd.DataFrame:
        """The links between tastes, strongest first: columns parent, child, weight and correlation."""
        return tables.taste_map(self._fitted.model)

    @property
    def users(self) -> pd.DataFrame:
        """Columns user, mean (in stars), and the base, slope and regard of the formula."""
        return tables.users(self._fitted.people, self._training.users)

    @property
    def user_tastes(self) -> pd.DataFrame:
        """Columns user, trait, taste and sd, its standard deviation. Both are in stars."""
        return tables.user_tastes(self._fitted.model, self._fitted.people, self._training.users)

    def _repr_html_(self) -> str:
        heading = f"<p>{html.escape(repr(self))}</p>"
        return (
            heading
            if self._state is None
            else heading + self.traits.round(2).to_html(index=False, max_rows=12)
        )

    @property
    def _items(self) -> Items:
        return Items(self._fitted.model, self._training.items, self._fitted.titles["title"].array)

    def _fit(self, data: Dataset) -> _Fit:
        model, rows = fit_traits(data, Labels(), self.seed, self.settings), data.ratings
        titles = pd.DataFrame({"title": [*map(display_title, data.movies["title"], data.movies["year"])]})
        stars = data.scale.to_stars(rows.rating.astype(float))
        return _Fit(model, people_of(model, data), titles, data.user_starts, rows.movie, stars)

    def _solve(self, problem: Problem) -> Prediction:
        return taste_network.predict(problem, self.settings)
