"""One person and one film as a discrete Bayesian network: tastes → compatibilities → appeal → like."""

from functools import reduce

import numpy as np

from tastenet.models.networks.network import Network, Node
from tastenet.models.traits.model import FIRST_TRAIT, QUALITY
from tastenet.models.traits.people import sigmoid
from tastenet.models.traits.person import Person
from tastenet.models.traits.taste_map import TasteMap

STATES = ("low", "expected", "high")
STEP = 3**0.5  # standard deviations between states: three such points share a normal's first five moments
APPEAL_STATES = 21
LINKS = 2


def film_network(person: Person, film: int) -> Network:
    """A taste's states lie around what is believed of this person's taste, and a compatibility is that
    taste × the film's strength. Appeal is their sum on a grid, with the person's base, in log odds."""
    model, people = person.model, person.people
    features = model.design[film]
    places = [QUALITY, *(FIRST_TRAIT + np.flatnonzero(features[FIRST_TRAIT:]))]
    names = ["film quality", *(model.names[place - FIRST_TRAIT] for place in places[1:])]
    covariance = person.covariance[np.ix_(places, places)]
    deviations, slopes = np.sqrt(covariance.diagonal()), people.slope[0] * features[places]
    links = TasteMap.fit(covariance / np.outer(deviations, deviations), LINKS)
    nodes = [
        _taste_node(f"taste for {name}", *row)
        for name, *row in zip(names, links.links, links.variances, strict=True)
    ]
    nodes += [
        Node(f"compatibility with {name}", STATES, (place,), np.eye(3)) for place, name in enumerate(names)
    ]

    parts = (slopes * deviations)[:, None] * STEP * np.array([-1, 0, 1])
    appeal = people.base[0] + slopes @ people.weights[0, places] + reduce(np.add.outer, parts)
    grid = np.linspace(appeal.min(), appeal.max() + 1e-6, APPEAL_STATES)
    table = np.stack([np.interp(appeal, grid, point) for point in np.eye(len(grid))], axis=-1)
    levels = tuple(f"level {level + 1}" for level in range(len(grid)))
    nodes.append(Node("appeal", levels, tuple(range(len(names), len(nodes))), table))
    variance = (slopes * deviations) @ links.covariance @ (slopes * deviations)
    chances = Network(tuple(nodes), len(names)).posteriors[(-1,) * len(names)]
    like = _like_curve(grid, chances, variance, person.explain(film).chance)
    nodes.append(Node("like", ("dislike", "like"), (len(nodes) - 1,), np.column_stack([1 - like, like])))
    return Network(tuple(nodes), len(names))


def _like_curve(grid: np.ndarray, chances: np.ndarray, variance: float, overall: float) -> np.ndarray:
    """The chance of a like at each appeal, whose own `chances` and `variance` are given.

    The model's chance, `overall`, already allows for uncertain tastes, so the curve for known tastes is
    steeper. It is shifted by the little that makes its mean that chance.
    """
    from scipy.optimize import brentq

    steep = grid / np.sqrt(max(1 - np.pi * variance / 8, 0.25))
    return sigmoid(steep + brentq(lambda shift: chances @ sigmoid(steep + shift) - overall, -100, 100))


def _taste_node(name: str, links: np.ndarray, variance: float) -> Node:
    """Chances of three states with the conditional mean and, as nearly as they can, the variance."""
    parents = np.flatnonzero(links)
    mean = reduce(np.add.outer, [link * np.array([-1, 0, 1]) for link in links[parents]], np.zeros(())).clip(
        -0.99, 0.99
    )
    outer = np.clip(mean**2 + variance / STEP**2, np.abs(mean) + 1e-3, 0.999)
    table = np.stack([(outer - mean) / 2, 1 - outer, (outer + mean) / 2], axis=-1)
    return Node(name, STATES, tuple(parents.tolist()), table)
