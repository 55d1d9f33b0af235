from pathlib import Path

from tastenet.store import staged
from tastenet.study.pipeline.job import job
from tastenet.study.pipeline.scoring import metrics_table

with job(snakemake.log[0]), staged(Path(snakemake.output[0])) as file:
    metrics_table(snakemake.params.scored).to_csv(file, index=False)
