"""The jobs that see the holdout: the evaluator and the analyses."""

from pathlib import Path

from tastenet.errors import LeftOut
from tastenet.evaluation.evaluator import evaluate
from tastenet.models.contract import Prediction
from tastenet.store import Result
from tastenet.study.analyses.trial import Trial
from tastenet.study.pipeline import code
from tastenet.study.pipeline.partitions import load_holdout, load_problem, require_ratings
from tastenet.study.pipeline.specs import Scoring, Step


def score_task(trial: Path, scoring: Scoring) -> Result:
    problem = load_problem(trial, scoring.task, scoring.terms, scoring.models)
    done = {
        Path(path).name: Prediction.from_result(result) for path, result in problem.needs.items() if result
    }
    if not done:
        raise LeftOut(problem.needs[scoring.models[0]].left_out)
    return evaluate(problem, load_holdout(trial), done).result


def run_analysis(trial: Path, step: Step) -> Result:
    if step.left_out:
        raise LeftOut(step.left_out)
    problem = load_problem(trial, "rating", step.terms, step.needs)
    module = code.load(step.module)
    if not getattr(module, "TAKES_IMPLICIT", False):
        require_ratings(problem.history)
    given = Trial(
        problem.history,
        load_holdout(trial),
        problem.seed,
        problem.labels,
        problem.needs,
        step.inputs,
        problem.cutoff,
    )
    return module.run(given, code.settings_class(module)(**step.settings))
