from pathlib import Path

from tastenet.study.pipeline.job import attempt, job
from tastenet.study.pipeline.scoring import score_task

with job(snakemake.log[0]):
    trial, params = Path(snakemake.input.history).parent, snakemake.params
    result = attempt(
        lambda: score_task(trial, snakemake.wildcards.task, params.models, params.seed, params.labels)
    )
    result.save(Path(snakemake.output[0]))
