"""Runs every configured step in this process, through the functions that the workflow's jobs call."""

from dataclasses import replace

from tastenet.store import Result
from tastenet.study.pipeline.fitting import build_features, fit_model
from tastenet.study.pipeline.job import attempt
from tastenet.study.pipeline.plan import Plan

QUICK_FACTORS = {"rank": 7, "sweeps": 12, "burn_in": 4, "components": 4}
QUICK = {
    "features": {
        "signals": {"folds": 2, "factors": QUICK_FACTORS},
        "compatibility": {"reported": ["drama", "comedy"]},
    },
    "models": {
        **{task: {"bayesian_factors": QUICK_FACTORS} for task in ("rating", "like", "like_no3")},
        "preference": {"bayesian_factors": QUICK_FACTORS, "boosting": {"leaves": [4], "max_trees": 20}},
        "ranking": {"recommender": {"signals": {"factors": QUICK_FACTORS}}},
    },
}


def every_step():
    """The steps of every experiment in the configuration, each after what it needs."""
    trial = {"dataset": "sample", "protocol": "study_a", "experiments": list(Plan({}).config.experiments)}
    plan = Plan({**QUICK, "trials": {"everything": trial}})
    return {
        path: vars(step) for path, step in plan.trials["everything"].steps.items() if "analyses/" not in path
    }


def fit_all(folder, history, holdout, steps, seed=1):
    stored = history.to_result()
    replace(stored, tables={**stored.tables, "queries": holdout.pairs().table()}).save(folder / "history")
    Result(tables={"ratings": holdout.table()}).save(folder / "holdout")
    for path, step in steps.items():
        attempt(lambda path=path, step=step: _fit(folder, path.partition("/")[0], step, seed)).save(
            folder / path
        )
    return {path: Result.load(folder / path) for path in steps}


def _fit(folder, group, step, seed):
    return (
        build_features(folder, step, seed, {})
        if group == "features"
        else fit_model(folder, group, step, seed, {})
    )
