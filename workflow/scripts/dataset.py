from pathlib import Path

from tastenet.study.pipeline.datasets import read_dataset
from tastenet.study.pipeline.job import job

with job(snakemake.log[0]):
    read_dataset(snakemake.params.spec).save(Path(snakemake.output[0]))
