from pathlib import Path

from tastenet.study.pipeline.drawing import draw_figures
from tastenet.study.pipeline.job import job

with job(snakemake.log[0]):
    figures = draw_figures(
        f"tastenet.study.figures.{snakemake.wildcards.name}", Path(snakemake.input.plan).parent
    )
    figures.save(Path(snakemake.output[0]))
