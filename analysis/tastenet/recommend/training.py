"""Trains the model behind `tastenet recommend` on every rating of a data set."""

from dataclasses import dataclass
from typing import Annotated

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import group_means
from tastenet.features.labels import Labels, centred
from tastenet.models import movie_mean
from tastenet.models.traits.fitting import fit_traits
from tastenet.models.traits.settings import TraitSettings
from tastenet.models.watching import WatchModel, WatchSettings, fit_watching
from tastenet.recommend.catalogue import Catalogue, Origin
from tastenet.recommend.films import Films
from tastenet.store import Flat, Stored
from tastenet.study.pipeline.catalogue import CatalogueSource
from tastenet.study.pipeline.loading import checked


@dataclass(frozen=True)
class Trained(Stored):
    """All that a catalogue's folder holds. `Catalogue.load` reads it without the large `watching`."""

    catalogue: Annotated[Catalogue, Flat]
    watching: WatchModel


def train_catalogue(source: CatalogueSource, data: Dataset | None = None) -> Trained:
    """`data` is the source's data set, if it is at hand. Raises `LeftOut` if it shows no liking."""
    settings, labels = source.settings, Labels(**source.labels)
    traits = checked(TraitSettings, settings["network"], "models.preference.taste_network")
    # The paper's recommender has settings for a network of its own; the catalogue has only the one.
    watch = {name: value for name, value in settings["watching"].items() if name != "network"}
    watching = checked(WatchSettings, watch, "catalogue.settings")
    data = source.read() if data is None else data
    network = fit_traits(data, labels, source.seed, traits)
    shrinkage = movie_mean.Settings().shrinkage
    means = group_means(data.ratings.movie, centred(data, data.ratings), data.n_movies, shrinkage)
    origin = Origin([*map(str, source.inputs)], source.overrides, source.fingerprint)
    catalogue = Catalogue(source.label, Films.of(data.movies, data.movie_counts), network, means, origin)
    return Trained(catalogue, fit_watching(data, labels, source.seed, watching))
