from pathlib import Path

from tastenet.store import staged, to_json
from tastenet.study.pipeline.job import job

with job(snakemake.log[0]), staged(Path(snakemake.output[0])) as file:
    file.write_text(to_json(snakemake.params.summary), encoding="utf-8")
