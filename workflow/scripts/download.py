from pathlib import Path

from tastenet.data.download import download
from tastenet.study.pipeline.job import job

with job(snakemake.log[0]):
    download(snakemake.params.url, Path(snakemake.output[0]), snakemake.params.sha256)
