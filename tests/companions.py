"""Runs steps of studies B to E in memory, with the settings of config/companions.yaml."""

import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import yaml

from tastenet.data.splits import Protocol, partition
from tastenet.settings import StrictSettings
from tastenet.store import Result, as_result
from tastenet.study.analyses.trial import Trial

ROOT = Path(__file__).parents[1]
CONFIG = yaml.safe_load((ROOT / "config/companions.yaml").read_text(encoding="utf-8"))
REPORTED = yaml.safe_load((ROOT / "config/reported.yaml").read_text(encoding="utf-8"))


def trial_of(data, **protocol):
    history, holdout = partition(data, Protocol(**protocol), seed=1)
    return Trial(history, holdout, 1, needs={"holdout": Result(tables={"ratings": holdout.table()})})


def run(trial, path, **changes):
    """Runs a step after those that it needs, and keeps each result in `trial.needs`.

    An analysis comes back as its typed object.
    """
    group, name = path.split("/")
    values = (CONFIG["analyses"] if group == "analyses" else CONFIG["models"][group]).get(name, {}) | changes
    package = "study.analyses" if group == "analyses" else "models"
    module = import_module(f"tastenet.{package}.{values.pop('module', name)}")
    settings = getattr(module, "Settings", StrictSettings)(**values)
    needs = {need: trial.needs.get(need) or run(trial, need) for need in getattr(module, "NEEDS", ())}
    given = replace(trial, needs=needs)
    if group == "analyses":
        result = module.run(given, settings)
    else:
        result = given.predict(group, module.predict, settings).to_result(given.problem(group))
        result = replace(result, facts=result.facts | {"settings": json.loads(settings.model_dump_json())})
    trial.needs[path] = as_result(result)
    return result


def values_of(trial, path, **changes):
    run(trial, path, **changes)
    return trial.stored(path).values


def rmse(trial, model, **changes):
    return ((values_of(trial, f"rating/{model}", **changes) - trial.holdout.rating) ** 2).mean() ** 0.5
