"""Tables of scores that several sections share."""

from collections.abc import Sequence

from tastenet.errors import LeftOut
from tastenet.evaluation.scores import Scores
from tastenet.study.names import Nouns, name_of
from tastenet.study.paper.markup import NO_VALUE, interval, percents
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results, TrialResults

IN_PER_CENT = {"accuracy", "balanced_accuracy", "macro_precision", "macro_recall", "macro_f1", "coverage"}


def score(scores: Scores, model: str, metric: str) -> str:
    if not scores.has(model, metric):
        return NO_VALUE
    return (percents if metric in IN_PER_CENT else interval)(scores.get(model, metric))


def heading(metric: str) -> str:
    return name_of(metric) + " (%)" * (metric in IN_PER_CENT)


def by_metric(
    name: str, scores: Scores, models: Sequence[str], metrics: Sequence[str], nouns: Nouns, bold: str = ""
) -> Table:
    """A row for each of the models that was scored."""
    models = [model for model in dict.fromkeys(models) if model in scores]
    rows = [
        [nouns.reworded(name_of(model)), *(score(scores, model, metric) for metric in metrics)]
        for model in models
    ]
    header = ["Model", *(nouns.reworded(heading(metric)) for metric in metrics)]
    return Table(name, header, rows, bold=[place for place, model in enumerate(models) if model == bold])


def by_trial(
    name: str, trials: Sequence[TrialResults], task: str, models: Sequence[str], metric: str, bold: str = ""
) -> Table:
    """A row for each of the models that any of the trials scored, and a column for each trial."""
    everyone = [trial.scores(task) for trial in trials]
    models = [model for model in models if any(model in scores for scores in everyone)]
    rows = [[name_of(model), *(score(scores, model, metric) for scores in everyone)] for model in models]
    header = ["Model", *(trial.heading for trial in trials)]
    return Table(name, header, rows, bold=[place for place, model in enumerate(models) if model == bold])


def added_models(results: Results, task: str) -> list[str]:
    """Those that the user brought."""
    paths = (path.split("/") for path in results.plan["extra_models"])
    return [name for its_task, name in paths if its_task == task]


def scored(results: Results, task: str, *models: str) -> tuple[TrialResults, Scores]:
    steps = [f"{task}/{model}" for model in models]
    if (trial := results.first(*steps, f"scores/{task}")) is None:
        raise LeftOut(next(filter(None, map(results.why_not, steps)), "its models were not scored together"))
    return trial, trial.scores(task)
