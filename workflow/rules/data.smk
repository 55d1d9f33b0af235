rule download:
    """Fetch an official archive that is not in data_dir."""
    output:
        PLAN.config.data_dir / "{release}.zip",
    log:
        f"{LOGS}/download/{{release}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=measured.memory_mb("download"),
    params:
        url=lambda wildcards: f"{PLAN.config.base_url.rstrip('/')}/{wildcards.release}.zip",
        sha256=lambda wildcards: PLAN.config.checksums[wildcards.release],
    message:
        "Downloading {wildcards.release}"
    script:
        "../scripts/download.py"


rule dataset:
    """Read a release, the sample or a user's files into the common schema."""
    input:
        files=lambda wildcards: source_of(wildcards).inputs,
        code=sources("tastenet.study.pipeline.datasets"),
    output:
        directory(f"data/processed/{PLAN.config.study}/{{dataset}}"),
    log:
        f"{LOGS}/dataset/{{dataset}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory_of("dataset"),
    params:
        spec=lambda wildcards: source_of(wildcards).spec,
    message:
        "Reading {wildcards.dataset}"
    script:
        "../scripts/dataset.py"


rule partition:
    """Split a data set before anything is estimated."""
    input:
        dataset=lambda wildcards: source_of(wildcards).folder,
        code=sources("tastenet.study.pipeline.partitions"),
    output:
        history=directory(f"{TRIAL}/history"),
        holdout=directory(f"{TRIAL}/holdout"),
    log:
        f"{LOGS}/{{trial}}/partition.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory_of("partition"),
    params:
        protocol=lambda wildcards: trial_of(wildcards).protocol,
        left_out=lambda wildcards: trial_of(wildcards).left_out,
        seed=SEED,
    message:
        "{wildcards.trial}: splitting"
    script:
        "../scripts/partition.py"
