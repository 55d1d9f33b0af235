"""Which rows a protocol keeps, and which of them it holds out."""

import hashlib
from dataclasses import replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from tastenet.data.characteristics import genres_and_decades
from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Ratings, Scale
from tastenet.errors import LeftOut
from tastenet.settings import StrictSettings

MIN_SCORED_USERS = 5  # with fewer, a bootstrap over users gives no interval worth the name
MAX_LEAVE_ONE_OUT = 5000  # each rating costs one fit
SECONDS_A_DAY = 86_400
SELECTION = {"covered_only", "without_given", "without_rerated", "min_user_ratings", "min_movie_ratings"}
LIKE_STARS = 3.5
ROUNDING = 1e-6  # in stars: a rating exactly on a threshold stays there on any scale


class Protocol(StrictSettings):
    """How rows are selected and split. docs/configuration.md explains each setting.

    `random_matched` holds out, at random, as many of each user's rows as `temporal` scores. The last
    four settings restrict what models see, and never change which rows are held out.
    """

    split: Literal["random", "temporal", "random_matched", "leave_last_out", "given", "loo"] = "random"
    holdout: float = Field(0.2, gt=0, lt=1)
    per_user: bool = False
    covered_only: bool = False
    without_given: bool = False
    without_rerated: bool = False
    min_user_ratings: int = Field(0, ge=0)
    min_movie_ratings: int = Field(0, ge=0)
    min_stars: float | None = None
    drop_stars: float | None = None
    repeat: int = Field(0, ge=0)
    times: Literal["second", "day", "none"] = "second"
    tags: bool = True
    binary: bool = False
    train: float | None = Field(None, gt=0, lt=1)

    @model_validator(mode="after")
    def _leaves_room_to_train(self) -> Self:
        if self.train is not None and (self.split != "random" or self.train + self.holdout > 1 + 1e-9):
            raise ValueError("train goes with a random split, and with the holdout is at most 1")
        return self

    def split_as(self, other: "Protocol") -> "Protocol":
        """The other protocol, on the rows that this one selects unless the other says otherwise."""
        return Protocol(**self.model_dump(include=SELECTION) | other.model_dump(exclude_unset=True))


def partition(
    data: Dataset, protocol: Protocol, seed: int, like: float = LIKE_STARS
) -> tuple[Dataset, Ratings]:
    """History and holdout. Under `loo` both hold every row, and each is hidden in its turn.

    `like` is the least rating, in stars, that a `binary` protocol counts as liked.
    """
    data = select_rows(data, protocol)
    facts = {"split": protocol.split, "ratings": len(data.ratings)}
    facts |= {
        "users": data.n_users,
        "movies": data.n_movies,
        "numeric_ids": data.facts.get("numeric_ids", {}),
    }
    if protocol.split == "loo":
        if len(data.ratings) > MAX_LEAVE_ONE_OUT:
            raise LeftOut(f"leave-one-out is limited to {MAX_LEAVE_ONE_OUT:,} ratings")
        history = _restricted(data, protocol, like)
        holdout = history.ratings
    else:
        data, hidden = _hidden_rows(data, protocol, seed, facts)
        history, holdout = _restricted(data, protocol, like).hide(hidden)
    if protocol.train is not None:
        unused = max(1 - protocol.train / (1 - protocol.holdout), 0)
        purpose = f"unused {protocol.repeat}"
        history, _ = history.hide(random_rows(history, unused, seed, purpose, per_user=protocol.per_user))
    if len(np.unique(holdout.user)) < MIN_SCORED_USERS or not len(history.ratings):
        least = f" of at least {protocol.min_user_ratings} ratings" if protocol.min_user_ratings else ""
        raise LeftOut(f"fewer than {MIN_SCORED_USERS} users have a history{least} and a holdout")
    facts |= {"history": len(history.ratings), "holdout": len(holdout)}
    return replace(history, given_holdout=None, facts=facts), holdout


def select_rows(data: Dataset, protocol: Protocol) -> Dataset:
    if protocol.without_given and data.given_holdout is not None:
        data = data.keep(~data.given_holdout)
    if protocol.without_rerated and data.rerated is not None:
        data = data.keep(~data.rerated)
    if protocol.covered_only and data.description.kind == "genome":
        data = data.keep(data.characteristics.covered()[data.ratings.movie])
    if protocol.min_stars is not None:
        data = data.keep(at_least(data.ratings.rating, protocol.min_stars, data.scale))
    if protocol.drop_stars is not None:
        data = data.keep(~np.isclose(data.scale.to_stars(data.ratings.rating), protocol.drop_stars))
    while True:
        enough = (data.user_counts >= protocol.min_user_ratings)[data.ratings.user]
        enough &= (data.movie_counts >= protocol.min_movie_ratings)[data.ratings.movie]
        if enough.all():
            return data.compact()
        data = data.keep(enough)


def _restricted(data: Dataset, protocol: Protocol, like: float) -> Dataset:
    """The same rows, with only what the protocol lets a model see."""
    ratings, scale = data.ratings, data.scale
    if protocol.times == "none":
        ratings = replace(ratings, timestamp=None)
    elif protocol.times == "day" and ratings.timestamp is not None:
        ratings = replace(ratings, timestamp=ratings.timestamp // SECONDS_A_DAY * SECONDS_A_DAY)
    if protocol.binary:
        liked = at_least(ratings.rating, like, scale)
        ratings = replace(ratings, rating=np.where(liked, scale.high, scale.low).astype(np.float32))
        if protocol.min_stars is not None and protocol.min_stars >= like:
            scale = Scale(scale.high, scale.high)
    untagged = not protocol.tags and data.description.kind in ("tags", "genome")
    description = genres_and_decades(data.movies) if untagged else data.description
    return replace(data, ratings=ratings, scale=scale, description=description)


def at_least(rating: np.ndarray, stars: float, scale: Scale) -> np.ndarray:
    return scale.to_stars(rating.astype(np.float64)) >= stars - ROUNDING


def _hidden_rows(data: Dataset, protocol: Protocol, seed: int, facts: dict) -> tuple[Dataset, np.ndarray]:
    if protocol.split == "given":
        if data.given_holdout is None:
            raise LeftOut("the data comes with no holdout of its own")
        return data, data.given_holdout
    purpose = f"second holdout {protocol.repeat}"  # not the draw that the models were developed on
    if protocol.split == "random":
        return data, random_rows(data, protocol.holdout, seed, purpose, per_user=protocol.per_user)
    if data.ratings.timestamp is None or not len(data.ratings):
        raise LeftOut("the ratings have no timestamps")
    if protocol.split == "leave_last_out":
        late = _latest_rows(data, np.minimum(data.user_counts - 1, 1), seed, purpose)
    elif protocol.per_user:
        late = _latest_rows(data, _share_of_each(data, protocol.holdout), seed, purpose)
    else:
        facts["cutoff"] = int(np.quantile(data.ratings.timestamp, 1 - protocol.holdout))
        late = data.ratings.timestamp > facts["cutoff"]
    has_history = (np.bincount(data.ratings.user[~late], minlength=data.n_users) > 0)[data.ratings.user]
    facts |= {"late": int(late.sum()), "late_unscored": int((~has_history).sum())}
    data, late = data.keep(has_history), late[has_history]
    if protocol.split != "random_matched":
        return data, late
    wanted = np.bincount(data.ratings.user[late], minlength=data.n_users)
    return data, rank_within_user(data, seed, purpose) < wanted[data.ratings.user]


def _latest_rows(data: Dataset, wanted: np.ndarray, seed: int, purpose: str) -> np.ndarray:
    """A mask of each user's `wanted` latest rows. Lots settle equal times, since film ids follow age."""
    user, times = data.ratings.user, data.ratings.timestamp
    assert times is not None
    place = _places(data, np.lexsort((lottery(data, seed, purpose), times, user)))
    return place >= (data.user_counts - wanted)[user]


def _share_of_each(data: Dataset, share: float) -> np.ndarray:
    """How many of each user's rows make up the share. One always stays in history."""
    return np.minimum(np.floor(data.user_counts * share + 0.5), data.user_counts - 1)


def random_rows(
    data: Dataset, share: float, seed: int, purpose: str, *, per_user: bool = False
) -> np.ndarray:
    """A mask of a share of the rows, or of each user's. Masks for different purposes are independent."""
    if per_user:
        return rank_within_user(data, seed, purpose) < _share_of_each(data, share)[data.ratings.user]
    return lottery(data, seed, purpose) <= np.uint64(min(int(share * 2**64), 2**64 - 1))


def random_users(data: Dataset, seed: int, purpose: str) -> np.ndarray:
    """The users who have ratings, in an order drawn from the seed and their ids."""
    order = np.argsort(_hash_ids(data.users["user_id"], f"{seed} {purpose} user"))
    return order[data.user_counts[order] > 0]


def rank_within_user(data: Dataset, seed: int, purpose: str) -> np.ndarray:
    """Each row's place, from 0, in a random order of its user's rows."""
    return _places(
        data, np.argsort(data.ratings.user.astype(np.uint64) << 40 | lottery(data, seed, purpose) >> 24)
    )


def _places(data: Dataset, order: np.ndarray) -> np.ndarray:
    """Each row's place among its user's, in an order that sorts by user first."""
    user = data.ratings.user
    rank = np.empty(len(user), np.int32)
    rank[order] = np.arange(len(user)) - data.user_starts[user]
    return rank


def lottery(data: Dataset, seed: int, purpose: str) -> np.ndarray:
    """A uniform 64-bit number a row, from the seed and the ids of its user and film alone."""
    draw = _hash_ids(data.users["user_id"], f"{seed} {purpose} user")[data.ratings.user]
    draw += _hash_ids(data.movies["movie_id"], f"{seed} {purpose} movie")[data.ratings.movie]
    return pd.util.hash_array(draw, categorize=False)


def _hash_ids(ids: pd.Series, salt: str) -> np.ndarray:
    key = hashlib.sha256(salt.encode()).hexdigest()[:16]
    return pd.util.hash_array(ids.to_numpy(object), hash_key=key, categorize=False)
