rule download:
    """Fetch an official archive that is not in data_dir."""
    output:
        PLAN.config.data_dir / "{release}.zip",
    log:
        f"{LOGS}/download/{{release}}.log",
    resources:
        mem_mb=measured.memory_mb("download"),
    params:
        url=lambda wildcards: f"{PLAN.config.base_url.rstrip('/')}/{wildcards.release}.zip",
        sha256=lambda wildcards: PLAN.config.checksums[wildcards.release],
    message:
        "Downloading {wildcards.release}"
    run:
        script("download", log, threads, params.url, params.sha256, output[0])


rule dataset:
    """Read a release, the sample or a user's files into the common schema."""
    input:
        files=lambda wildcards: source_of(wildcards).inputs,
        code=lambda wildcards: code("dataset", source_of(wildcards).spec.reader),
        since=SINCE,
    output:
        directory(f"data/processed/{PLAN.config.study}/{{dataset}}"),
    log:
        f"{LOGS}/dataset/{{dataset}}.log",
    resources:
        mem_mb=memory_of("dataset"),
    params:
        spec=lambda wildcards: plain(source_of(wildcards).spec),
    message:
        "Reading {wildcards.dataset}"
    run:
        script("dataset", log, threads, params.spec, output[0])


rule partition:
    """Split a data set before anything is estimated."""
    input:
        dataset=lambda wildcards: source_of(wildcards).folder,
        code=code("partition"),
    output:
        history=directory(f"{TRIAL}/history"),
        holdout=directory(f"{TRIAL}/holdout"),
    log:
        f"{LOGS}/{{trial}}/partition.log",
    resources:
        mem_mb=memory_of("partition"),
    params:
        split=lambda wildcards: plain(trial_of(wildcards).split),
    message:
        "{wildcards.trial}: splitting"
    run:
        script("partition", log, threads, params.split, output.history, output.holdout)
