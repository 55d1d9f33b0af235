rule features:
    """Compute inputs that several models share, from history alone."""
    input:
        history=f"{TRIAL}/history",
        needs=FEATURES.needs,
        code=FEATURES.code,
    output:
        directory(f"{TRIAL}/features/{{name}}"),
    log:
        f"{LOGS}/{{trial}}/features/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: FEATURES.threads
    resources:
        mem_mb=FEATURES.memory,
    params:
        step=FEATURES.spec,
        seed=SEED,
        labels=LABELS,
    message:
        "{wildcards.trial}: features/{wildcards.name}"
    script:
        "../scripts/features.py"


rule model:
    """Fit one model on history and predict the holdout's pairs."""
    input:
        history=f"{TRIAL}/history",
        needs=MODELS.needs,
        code=MODELS.code,
    output:
        directory(f"{TRIAL}/{{task}}/{{name}}"),
    log:
        f"{LOGS}/{{trial}}/{{task}}/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: MODELS.threads
    resources:
        mem_mb=MODELS.memory,
    params:
        step=MODELS.spec,
        seed=SEED,
        labels=LABELS,
    message:
        "{wildcards.trial}: {wildcards.task}/{wildcards.name}"
    script:
        "../scripts/model.py"


rule scores:
    """Score every model of a task on the same rows and resamples."""
    input:
        history=f"{TRIAL}/history",
        holdout=f"{TRIAL}/holdout",
        models=lambda wildcards: [PLAN.path(wildcards.trial, path) for path in models_of(wildcards)],
        code=sources("tastenet.study.pipeline.scoring"),
    output:
        directory(f"{TRIAL}/scores/{{task}}"),
    log:
        f"{LOGS}/{{trial}}/scores/{{task}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory_of("scores"),
    params:
        models=models_of,
        seed=SEED,
        labels=LABELS,
    message:
        "{wildcards.trial}: scoring {wildcards.task}"
    script:
        "../scripts/scores.py"


rule analysis:
    """Run one experiment or description."""
    input:
        history=f"{TRIAL}/history",
        holdout=f"{TRIAL}/holdout",
        needs=ANALYSES.needs,
        code=ANALYSES.code,
    output:
        directory(f"{TRIAL}/analyses/{{name}}"),
    log:
        f"{LOGS}/{{trial}}/analyses/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: ANALYSES.threads
    resources:
        mem_mb=ANALYSES.memory,
    params:
        step=ANALYSES.spec,
        seed=SEED,
        labels=LABELS,
    message:
        "{wildcards.trial}: analyses/{wildcards.name}"
    script:
        "../scripts/analysis.py"


rule metrics:
    """Gather every score."""
    input:
        scores=[entry["path"] for entry in PLAN.scored(PLAN.trials)],
        code=sources("tastenet.study.pipeline.scoring"),
    output:
        report(f"{RESULTS}/metrics.csv", category="Scores"),
    log:
        f"{LOGS}/metrics.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=measured.memory_mb("default"),
    params:
        scored=PLAN.scored(PLAN.trials),
    message:
        "Writing {output}"
    script:
        "../scripts/metrics.py"


use rule metrics as records_table with:
    input:
        scores=[entry["path"] for entry in PLAN.scored(PLAN.records)],
        code=sources("tastenet.study.pipeline.scoring"),
    output:
        f"{RESULTS}/records.csv",
    log:
        f"{LOGS}/records.log",
    params:
        scored=PLAN.scored(PLAN.records),


rule catalogue:
    """Train the model behind `tastenet recommend` on a whole data set."""
    input:
        dataset=CATALOGUE.folder,
        code=sources("tastenet.recommend.training"),
    output:
        directory(f"{RESULTS}/catalogue"),
    log:
        f"{LOGS}/catalogue.log",
    conda:
        ENVIRONMENT
    threads: measured.threads("catalogue", CATALOGUE.millions)
    resources:
        mem_mb=measured.memory_mb("catalogue", CATALOGUE.millions),
    params:
        settings=PLAN.catalogue_settings,
        label=CATALOGUE.label,
        seed=SEED,
        labels=LABELS,
    message:
        "Training the catalogue"
    script:
        "../scripts/catalogue.py"
