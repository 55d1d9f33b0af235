import re
import time

from tastenet.study.pipeline import resources as measured
from tastenet.bundle import PACKAGE, ROOT
from tastenet.study.pipeline.code import sources
from tastenet.study.pipeline.interpreter import call_python_by_name_if_needed
from tastenet.study.pipeline.job import repeat_causes
from tastenet.study.pipeline.plan import TASKS

RESULTS = str(PLAN.folder)
TRIAL = f"{RESULTS}/trials/{{trial}}"
LOGS = f"{RESULTS}/logs"
ENVIRONMENT = str(ROOT / "environment.yml")
STARTED = time.time()
SEED = PLAN.config.seed
LABELS = PLAN.config.labels.model_dump()
DOWNLOADS = sorted({name for source in PLAN.sources.values() for name in source.downloads})
FIGURE_MODULES = sorted(
    path.stem
    for path in (PACKAGE / "study/figures").glob("*.py")
    if "\nFIGURES = " in path.read_text("utf-8")
)

# Snakemake puts a job's threads in OMP_NUM_THREADS. They go to numba alone: BLAS and OpenMP add up
# in an order that depends on their threads, and results must not.
shell.prefix(
    "set -euo pipefail; export NUMBA_NUM_THREADS=$OMP_NUM_THREADS OMP_NUM_THREADS=1 MKL_NUM_THREADS=1 "
    "OPENBLAS_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1; "
)

call_python_by_name_if_needed()

# Unless told otherwise, Snakemake starts as many jobs as there are cores, whatever memory they declare.
if "mem_mb" not in workflow.global_resources:
    workflow.register_resource("mem_mb", measured.machine_memory_mb())


onerror:
    repeat_causes(Path(LOGS), STARTED)


wildcard_constraints:
    trial="[^/]+",
    dataset="[^/]+",
    name="[^/]+",
    task="|".join(TASKS),
    # Only what is missing can be an output, so no option of Snakemake's deletes a user's archive.
    release="|".join(map(re.escape, DOWNLOADS)) or "(?!)",


def source_of(wildcards):
    if "dataset" in wildcards.keys():
        return PLAN.sources[wildcards.dataset]
    return PLAN.sources[PLAN.every_trial[wildcards.trial].dataset]


def trial_of(wildcards):
    return PLAN.every_trial[wildcards.trial]


def models_of(wildcards):
    return trial_of(wildcards).models(wildcards.task)


def memory_of(job):
    return lambda wildcards: measured.memory_mb(job, source_of(wildcards).millions)


class Steps:
    """What the plan says of the steps whose paths fit a pattern, as functions of a job's wildcards."""

    def __init__(self, pattern, runner):
        self.pattern, self.runner = pattern, runner

    def step(self, wildcards):
        return trial_of(wildcards).steps[self.pattern.format(**wildcards)]

    def spec(self, wildcards):
        return vars(self.step(wildcards))

    def needs(self, wildcards):
        return [PLAN.path(wildcards.trial, need) for need in self.step(wildcards).needs]

    def code(self, wildcards):
        return sources(self.runner, self.step(wildcards).module)

    def threads(self, wildcards):
        return measured.threads(self.step(wildcards).module, source_of(wildcards).millions)

    def memory(self, wildcards):
        return measured.memory_mb(self.step(wildcards).module, source_of(wildcards).millions)


FEATURES = Steps("features/{name}", "tastenet.study.pipeline.fitting")
MODELS = Steps("{task}/{name}", "tastenet.study.pipeline.fitting")
ANALYSES = Steps("analyses/{name}", "tastenet.study.pipeline.scoring")
CATALOGUE = PLAN.sources[PLAN.config.catalogue.dataset]
