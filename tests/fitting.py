"""Runs every configured step in this process, through the functions that the workflow's jobs call."""

from dataclasses import replace

from tastenet.store import Result
from tastenet.study.pipeline.fitting import fit_step
from tastenet.study.pipeline.job import attempt
from tastenet.study.pipeline.plan import Plan

QUICK_FACTORS = {"rank": 7, "sweeps": 12, "burn_in": 4, "components": 4}
QUICK = {
    "features": {"compatibility": {"reported": ["drama", "comedy"]}},
    "models": {
        **{task: {"bayesian_factors": QUICK_FACTORS} for task in ("rating", "like", "like_no3")},
        "preference": {
            "bayesian_factors": QUICK_FACTORS,
            "boosting": {"max_trees": 20, "factors": QUICK_FACTORS},
            "explainable_boosting": {"max_rounds": 20},
        },
        "preference3": {"boosting": {"max_trees": 20, "factors": QUICK_FACTORS}},
    },
}


def every_step():
    """The steps of every experiment in the configuration, each after what it needs.

    Peers need an environment of their own, and the ablations differ from the factor model only in settings.
    """
    trial = {"dataset": "sample", "protocol": "study_a", "experiments": list(Plan({}).config.experiments)}
    steps = Plan({**QUICK, "trials": {"everything": trial}}).trials["everything"].steps
    return {
        path: step
        for path, step in steps.items()
        if step.kind != "analysis" and not step.module.endswith(".peer") and "factors_without_" not in path
    }


def fit_all(folder, history, holdout, steps):
    stored = history.to_result()
    replace(stored, tables={**stored.tables, "queries": holdout.pairs().table()}).save(folder / "history")
    Result(tables={"ratings": holdout.table()}).save(folder / "holdout")
    for path, step in steps.items():
        attempt(lambda step=step: fit_step(folder, step)).save(folder / path)
    return {path: Result.load(folder / path) for path in steps}
