from tastenet.models.taste_network import STEP as TASTE_NETWORK


rule metrics:
    """Gather every score."""
    input:
        scores=[entry.path for entry in PLAN.scored(PLAN.trials)],
        code=code("metrics"),
    output:
        report(f"{RESULTS}/metrics.csv", category="Scores"),
    log:
        f"{LOGS}/metrics.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    params:
        scored=[plain(entry) for entry in PLAN.scored(PLAN.trials)],
    message:
        "Writing {output}"
    run:
        script("metrics", log, threads, params.scored, output[0])


rule records:
    """Gather the scores of the long runs under published protocols."""
    input:
        scores=[entry.path for entry in PLAN.scored(PLAN.records)],
        code=code("records"),
    output:
        f"{RESULTS}/records.csv",
    log:
        f"{LOGS}/records.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    params:
        scored=[plain(entry) for entry in PLAN.scored(PLAN.records)],
    message:
        "Writing {output}"
    run:
        script("records", log, threads, params.scored, output[0])


rule score_tables:
    """Lay out the scores of each task, data set and split, as CSV and LaTeX."""
    input:
        metrics=f"{RESULTS}/metrics.csv",
        code=code("score_tables"),
    output:
        directory(f"{RESULTS}/scores"),
    log:
        f"{LOGS}/score_tables.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    message:
        "Writing {output}"
    run:
        script("score_tables", log, threads, input.metrics, output[0])


rule traits:
    """List each film's traits."""
    input:
        networks=[f"{trial}/{TASTE_NETWORK}" for trial in main_trials(TASTE_NETWORK).values()],
        code=code("traits"),
    output:
        report(f"{RESULTS}/traits.csv", category="Taste"),
    log:
        f"{LOGS}/traits.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    params:
        trials=main_trials(TASTE_NETWORK),
    message:
        "Writing {output}"
    run:
        script("traits", log, threads, params.trials, output[0])


rule plan:
    """Record the checked settings for the figures and the text."""
    input:
        code=code("plan"),
        since=SINCE,
    output:
        f"{RESULTS}/plan.json",
    log:
        f"{LOGS}/plan.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    params:
        summary=PLAN.summary(),
    message:
        "Recording the settings"
    run:
        script("plan", log, threads, params.summary, output[0])


rule replication:
    """Set each published claim beside what was found here."""
    input:
        plan=f"{RESULTS}/plan.json",
        results=PLAN.outputs(),
        code=code("replication"),
    output:
        report(f"{RESULTS}/replication.csv", category="Scores"),
    log:
        f"{LOGS}/replication.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    message:
        "Writing {output}"
    run:
        script("replication", log, threads, input.plan, output[0])
