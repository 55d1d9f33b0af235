"""From a checked configuration to the jobs that the workflow runs. It does not import Snakemake."""
