from pathlib import Path

from tastenet.study.pipeline.fitting import fit_model
from tastenet.study.pipeline.job import attempt, job

with job(snakemake.log[0]):
    trial, params = Path(snakemake.input.history).parent, snakemake.params
    result = attempt(
        lambda: fit_model(trial, snakemake.wildcards.task, params.step, params.seed, params.labels)
    )
    result.save(Path(snakemake.output[0]))
