# Paths, and the functions through which the rules ask the plan about a job.

import re

from snakemake.exceptions import WorkflowError

from tastenet.features.labels import TASKS
from tastenet.study.pipeline import resources as measured
from tastenet.study.pipeline.code import sources
from tastenet.study.pipeline.worker import Worker

RESULTS = str(PLAN.folder)
TRIAL = f"{RESULTS}/trials/{{trial}}"
LOGS = f"{RESULTS}/logs"
SCRIPTS = ROOT / "workflow/scripts"
DOWNLOADS = sorted({name for source in PLAN.sources.values() for name in source.downloads})
SINCE = preflight.records_marker()
WORKER = Worker()


wildcard_constraints:
    trial="[^/]+",
    dataset="[^/]+",
    name="[^/]+",
    task="|".join(TASKS),
    # Only what is missing can be an output, so no option of Snakemake's deletes a user's archive.
    release="|".join(map(re.escape, DOWNLOADS)) or "(?!)",


def script(name, log, threads, *arguments):
    """Calls main(*arguments) of workflow/scripts/<name>.py. Unlike `script:`, this starts no new Python."""
    if not WORKER.run(SCRIPTS / f"{name}.py", log[0], threads, arguments):
        raise WorkflowError(f"See {log[0]}")


def code(name, *modules):
    """A script, any modules that it loads by name, and all that they import. An edit reruns the job."""
    return sources(str(SCRIPTS / f"{name}.py"), *modules)


def plain(spec):
    """Snakemake notices a change in a parameter only if it is made of built-in types."""
    return spec.model_dump(mode="json")


def trial_of(wildcards):
    return PLAN.every_trial[wildcards.trial]


def source_of(wildcards):
    return PLAN.sources[wildcards.get("dataset") or trial_of(wildcards).dataset]


def scoring_of(wildcards):
    return trial_of(wildcards).scorings[wildcards.task]


def main_trials(step):
    """For each data set, the folder of its first trial that has the step and a random or given split."""
    found = {}
    for name, trial in PLAN.trials.items():
        if step in trial.steps and trial.protocol.split in ("random", "given"):
            found.setdefault(trial.dataset, TRIAL.format(trial=name))
    return found


def memory_of(job):
    return lambda wildcards: measured.memory_mb(job, source_of(wildcards).millions)


class Steps:
    """What the plan says of the steps whose paths fit a pattern, as functions of a job's wildcards."""

    def __init__(self, pattern, script):
        self.pattern, self.script = pattern, script

    def step(self, wildcards):
        return trial_of(wildcards).steps[self.pattern.format(**wildcards)]

    def spec(self, wildcards):
        return plain(self.step(wildcards))

    def needs(self, wildcards):
        step = self.step(wildcards)
        return [*(PLAN.path(wildcards.trial, need) for need in step.needs), *step.files]

    def code(self, wildcards):
        return code(self.script, self.step(wildcards).module)

    def threads(self, wildcards):
        return measured.threads(self.step(wildcards).module, source_of(wildcards).millions)

    def memory(self, wildcards):
        return measured.memory_mb(self.step(wildcards).module, source_of(wildcards).millions)


FEATURES = Steps("features/{name}", "fit")
MODELS = Steps("{task}/{name}", "fit")
ANALYSES = Steps("analyses/{name}", "analysis")
