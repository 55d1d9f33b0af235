"""The jobs that see history alone: features and models."""

from dataclasses import replace
from pathlib import Path

from tastenet.errors import InputError
from tastenet.models.contract import contract_fault, predict_holdout
from tastenet.store import Result
from tastenet.study.pipeline import code
from tastenet.study.pipeline.partitions import load_problem, require_ratings
from tastenet.study.pipeline.specs import HOLDOUT, Step


def fit_step(trial: Path, step: Step) -> Result:
    """Builds a set of features, or fits a model and predicts the holdout's pairs."""
    if HOLDOUT in step.needs and not step.holdout_granted:
        raise InputError(f"{step.path} asks for the holdout, and holdout_access does not grant it.")
    problem = load_problem(trial, step.task or "preference", step.terms, step.needs)
    if step.task != "ranking":
        require_ratings(problem.history)
    module = code.load(step.module)
    settings = code.settings_class(module)(**step.settings)
    if step.kind == "features":
        return module.build(
            problem.history, problem.queries, problem.labels, problem.seed, problem.needs, settings
        )
    prediction = predict_holdout(module.predict, problem, settings)
    if fault := contract_fault(problem, prediction):
        raise InputError(f"The model {step.module} {fault}.")
    result = prediction.to_result(problem)
    return replace(result, facts={**result.facts, "settings": step.settings})
