from pathlib import Path

from tastenet.study.pipeline.fitting import build_features
from tastenet.study.pipeline.job import attempt, job

with job(snakemake.log[0]):
    trial, params = Path(snakemake.input.history).parent, snakemake.params
    result = attempt(lambda: build_features(trial, params.step, params.seed, params.labels))
    result.save(Path(snakemake.output[0]))
