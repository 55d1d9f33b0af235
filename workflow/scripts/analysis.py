from pathlib import Path

from tastenet.study.pipeline.job import attempt, job
from tastenet.study.pipeline.scoring import run_analysis

with job(snakemake.log[0]):
    trial, params = Path(snakemake.input.history).parent, snakemake.params
    result = attempt(lambda: run_analysis(trial, params.step, params.seed, params.labels))
    result.save(Path(snakemake.output[0]))
