from pathlib import Path

from tastenet.bundle import ROOT
from tastenet.study.paper.render import render
from tastenet.study.pipeline.job import job
from tastenet.study.results import Results

with job(snakemake.log[0]):
    results = Results(Path(snakemake.input.plan).parent)
    render(ROOT / "report", results, snakemake.input.figures, Path(snakemake.output[0]), snakemake.threads)
