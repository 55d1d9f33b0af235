"""A fitted taste network as tables. Between them they hold every number of a prediction."""

import numpy as np
import pandas as pd

from tastenet.library.ids import Ids
from tastenet.library.items import Items
from tastenet.models.traits.model import FIRST_TRAIT, QUALITY, TraitModel
from tastenet.models.traits.people import People


def item_traits(known: Items) -> pd.DataFrame:
    table = known.model.trait_table()
    return table.assign(movie=known.ids.own[table["movie"]]).rename(columns={"movie": "item"})


def items(known: Items) -> pd.DataFrame:
    films = known.model.films
    return pd.DataFrame(
        {"item": known.ids.own, "title": known.titles, "ratings": films.counts, "quality": films.quality}
    )


def traits(model: TraitModel) -> pd.DataFrame:
    columns = {
        "trait": pd.array(model.names, "str"),
        "items": np.count_nonzero(model.design[:, FIRST_TRAIT:], axis=0),
    }
    spread = np.sqrt(model.prior.taste_map.covariance.diagonal()[FIRST_TRAIT:] * model.prior.noise)
    table = pd.DataFrame(columns | {"spread": spread, "by_example": np.array(model.by_example, bool)})
    return table.sort_values("items", ascending=False, kind="stable", ignore_index=True)


def taste_map(model: TraitModel) -> pd.DataFrame:
    links, covariance = model.prior.taste_map.links, model.prior.taste_map.covariance
    names, (child, parent) = np.array(["(generosity)", "(regard)", *model.names], object), np.nonzero(links)
    correlation = covariance[child, parent] / np.sqrt(covariance[child, child] * covariance[parent, parent])
    columns = {"parent": names[parent], "child": names[child], "weight": links[child, parent]}
    table = pd.DataFrame(columns | {"correlation": correlation})
    return table.sort_values("correlation", key=abs, ascending=False, kind="stable", ignore_index=True)


def users(people: People, ids: Ids) -> pd.DataFrame:
    columns = {
        "mean": people.centre,
        "base": people.base,
        "slope": people.slope,
        "regard": people.weights[:, QUALITY],
    }
    return pd.DataFrame({"user": ids.own} | {name: values[: len(ids)] for name, values in columns.items()})


def user_tastes(model: TraitModel, people: People, ids: Ids) -> pd.DataFrame:
    size = len(model.names)
    columns = {
        "user": ids.own.repeat(size),
        "trait": pd.array(model.names, "str")[np.tile(np.arange(size), len(ids))],
    }
    taste, spread = (values[: len(ids), FIRST_TRAIT:].ravel() for values in (people.weights, people.spread))
    return pd.DataFrame(columns | {"taste": taste, "sd": spread})
