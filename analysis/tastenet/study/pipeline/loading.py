"""Merges the configuration files with the user's overrides, and checks the outcome."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from tastenet.bundle import ROOT
from tastenet.data.own.settings import ReadingSettings
from tastenet.errors import InputError
from tastenet.study.pipeline.config import NAME, Config

OWN = "own"
OWN_FILES = ("ratings", "movies", "test", "characteristics", "characteristic_names", "tags")


def read_yaml(name: str) -> dict[str, Any]:
    return _parsed((ROOT / name).read_text(encoding="utf-8"), name)


def _parsed(text: str, name: str) -> Any:
    try:
        return yaml.load(text, yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from error


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win; mappings are merged key by key."""
    result: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            both = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
            result[key] = merged(result[key], value) if both else value
    return result


def checked[T: BaseModel](shape: type[T], values: Mapping[str, Any], where: str = "") -> T:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        key = ".".join(map(str, [where, *problem["loc"]])).strip(".")
        if problem["type"] == "extra_forbidden":
            known = [*shape.model_fields, *([] if where else ReadingSettings.model_fields)]
            raise InputError(f"Unknown setting {key}.{hint(str(problem['loc'][-1]), known)}") from error
        raise InputError(f"Bad setting {key}: {problem['msg'].removeprefix('Value error, ')}.") from error


def hint(name: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {close}?" for close in get_close_matches(name, list(known), n=1))


def look_up[T](known: Mapping[str, T], name: str, kind: str) -> T:
    if name not in known:
        raise InputError(f"The configuration names an unknown {kind}: {name}.{hint(name, known)}")
    return known[name]


def parse_overrides(words: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE words, as after Snakemake's --config. A value in brackets or braces is YAML."""
    overrides = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not key or not equals:
            raise InputError(f"A setting is written KEY=VALUE, and {word!r} is not.")
        overrides[key] = _parsed(value, word) if value.startswith(("[", "{")) else value
    return overrides


def load_config(
    overrides: Mapping[str, Any], defaults: Mapping[str, Any] | None = None
) -> tuple[Config, ReadingSettings]:
    """`defaults` take the place of config/config.yaml, where Snakemake has already read it."""
    overrides = {key: _with_nulls(value) for key, value in overrides.items()}
    reading = {key: value for key, value in overrides.items() if key in ReadingSettings.model_fields}
    overrides = {key: value for key, value in overrides.items() if key not in reading}
    base = _with_nulls(defaults or read_yaml("config/config.yaml"))
    layers = [{key: value for key, value in base.items() if key not in reading}]
    layers += [read_yaml(f"config/{name}.yaml") for name in ("companions", "merges", "taste", "records")]
    study = str(overrides.get("study", OWN if overrides.get("ratings") else layers[0]["study"]))
    for key in overrides.keys() - Config.model_fields.keys():
        raise InputError(
            f"Unknown setting {key}.{hint(key, [*Config.model_fields, *ReadingSettings.model_fields])}"
        )
    config = merged(*layers, _study_layer(study, overrides), overrides, {"study": study})
    return checked(Config, config), checked(ReadingSettings, reading)


def _with_nulls(value: Any) -> Any:
    """On the command line, Snakemake reads null as a word."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(part) for key, part in value.items()}
    return None if value == "null" else value


def _study_layer(study: str, overrides: Mapping[str, Any]) -> dict[str, Any]:
    built_in = sorted({path.stem for path in (ROOT / "config/studies").glob("*.yaml")} - {OWN})
    if not re.fullmatch(NAME, study) or study.lower() == "published":
        raise InputError(f"{study!r} cannot name a study: use letters, digits, - and _, and not 'published'.")
    if overrides.get("ratings"):
        if study.lower() in built_in:
            raise InputError(
                f"study={study} has its own ratings. Give yours another name, such as study=mine."
            )
        return read_yaml(f"config/studies/{OWN}.yaml")
    for key in OWN_FILES:
        if overrides.get(key):
            raise InputError(f"{key}=FILE goes with your own ratings: add ratings=FILE.")
    if study in built_in:
        return read_yaml(f"config/studies/{study}.yaml")
    if "trials" not in overrides:
        raise InputError(f"There is no study {study}. Choose {', '.join(built_in)}, or add ratings=FILE.")
    return {}
