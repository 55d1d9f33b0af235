"""What each node of the taste network adds: the network is refitted without it."""

from tastenet.models import taste_network
from tastenet.models.taste.nodes import TASTE_NODES
from tastenet.models.taste.signals import STEP
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP, "preference/taste_network", "preference/majority")


def run(trial: Trial, settings: StrictSettings) -> Result:
    whole = trial.stored("preference/taste_network")
    chosen = taste_network.Settings(**whole.details.facts["settings"])
    quality, *tastes = TASTE_NODES
    variants: dict[str, dict] = {
        "quality_only": {"without": [name for name in chosen.inputs if name != quality]},
        "quality_and_habits": {"without": tastes},
        "named": {"without": tastes[1:]},
        "no_carry": {"carry": False},
    }
    nodes = [node["name"] for node in whole.details.facts["network"]["nodes"][:-2]]
    variants |= {
        f"without_{name}": {"without": [name]} for name in nodes if nodes[:1] != [name] or tastes[1] in nodes
    }
    predictions = {
        name: trial.predict("preference", taste_network.predict, chosen.model_copy(update=change))
        for name, change in variants.items()
    }
    predictions |= {"taste_network": whole, "majority": trial.stored("preference/majority")}
    return trial.score("preference", predictions).result | Result({"nodes": nodes})
