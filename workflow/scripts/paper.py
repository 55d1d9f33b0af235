import shutil
from pathlib import Path

from tastenet.store import staged
from tastenet.study.pipeline.job import job

with job(snakemake.log[0]):
    for paper in map(Path, snakemake.output):
        with staged(paper) as file:
            shutil.copyfile(Path(snakemake.input[0], paper.name), file)
