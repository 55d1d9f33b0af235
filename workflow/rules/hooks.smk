# What happens around the jobs: the checks, the lock, the limit on memory and the report of failures.

import time

from tastenet.study.paper.quarto import find_quarto
from tastenet.study.pipeline.interpreter import call_python_by_name_if_needed
from tastenet.study.pipeline.job import repeat_causes
from tastenet.study.pipeline.worker import worth_sharing

STARTED = time.time()
# A cluster is told how many jobs to take (--jobs), and each of its jobs reads this file again.
LOCAL = workflow.is_main_process and workflow.nodes is None

call_python_by_name_if_needed()

if LOCAL:
    preflight.stop_at_once_on_interrupt()
    # Unless told otherwise, Snakemake starts as many jobs as there are cores, whatever memory they declare.
    if "mem_mb" not in workflow.global_resources:
        workflow.register_resource("mem_mb", measured.machine_memory_mb())

if workflow.is_main_process:
    with preflight.refusals():
        written = [path for rule in workflow.rules if rule.name != "download" for path in rule.output]
        folders = [path.partition("{")[0] for path in written]
        preflight.check_inputs_are_safe(PLAN, workflow.overwrite_configfiles or [], folders)
        preflight.check_own_files(PLAN)


onstart:
    jobs = list(workflow.dag.needrun_jobs())
    with preflight.refusals():
        lock = preflight.lock_directory()
        if any(job.rule.name == "render" for job in jobs):
            find_quarto()
    if LOCAL:
        # The limit on submissions is for clusters, and no option lifts it. Each finished job would add a
        # timer that wakes the scheduler every second until the build ends.
        workflow.scheduler.job_rate_limiter = None
        WORKER.start(worth_sharing(job.input.get("code", []) for job in jobs), held=[lock])


onerror:
    repeat_causes(Path(LOGS), STARTED)
