from pathlib import Path

from tastenet.study.pipeline.job import job
from tastenet.study.pipeline.partitions import split_dataset

with job(snakemake.log[0]):
    params = snakemake.params
    history, holdout = split_dataset(snakemake.input.dataset, params.protocol, params.seed, params.left_out)
    history.save(Path(snakemake.output.history))
    holdout.save(Path(snakemake.output.holdout))
