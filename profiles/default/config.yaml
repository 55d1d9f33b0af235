# Snakemake reads this profile by itself, provided that it lies beside the Snakefile.
cores: all
rerun-incomplete: true
# The default scheduler solves an integer program for each job, which costs more than most jobs here do.
scheduler: greedy
# A rule's `run:` only hands its job to the worker process, so it needs no second Snakemake.
force-use-threads: true
# The workflow takes a lock of its own, which a killed build does not leave behind.
nolock: true
quiet: [reason]
