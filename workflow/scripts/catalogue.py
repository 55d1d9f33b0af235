from pathlib import Path

from tastenet.recommend.training import train_catalogue
from tastenet.study.pipeline.job import job

with job(snakemake.log[0]):
    params = snakemake.params
    model = train_catalogue(
        snakemake.input.dataset, params.label, params.settings, params.seed, params.labels
    )
    model.save(Path(snakemake.output[0]))
