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
    priority: 1
    threads: FEATURES.threads
    resources:
        mem_mb=FEATURES.memory,
    params:
        step=FEATURES.spec,
    message:
        "{wildcards.trial}: features/{wildcards.name}"
    run:
        script("fit", log, threads, input.history, params.step, output[0])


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
    threads: MODELS.threads
    resources:
        mem_mb=MODELS.memory,
    params:
        step=MODELS.spec,
    message:
        "{wildcards.trial}: {wildcards.task}/{wildcards.name}"
    run:
        script("fit", log, threads, input.history, params.step, output[0])


# The headline models have rules of their own, for --forcerun, --until and --set-resources.
# Many steps wait for them, so they start first.
use rule model as taste_network with:
    wildcard_constraints:
        name="taste_network",
    priority: 1


use rule model as original_network with:
    wildcard_constraints:
        name="network",
    priority: 1


use rule model as bayesian_factors with:
    wildcard_constraints:
        name="bayesian_factors",
    priority: 1


ruleorder: taste_network > original_network > bayesian_factors > model


rule scores:
    """Score every model of a task on the same rows and resamples."""
    input:
        history=f"{TRIAL}/history",
        holdout=f"{TRIAL}/holdout",
        models=lambda wildcards: [PLAN.path(wildcards.trial, path) for path in scoring_of(wildcards).models],
        code=code("scores"),
    output:
        directory(f"{TRIAL}/scores/{{task}}"),
    log:
        f"{LOGS}/{{trial}}/scores/{{task}}.log",
    resources:
        mem_mb=memory_of("scores"),
    params:
        scoring=lambda wildcards: plain(scoring_of(wildcards)),
    message:
        "{wildcards.trial}: scoring {wildcards.task}"
    run:
        script("scores", log, threads, input.history, params.scoring, output[0])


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
    threads: ANALYSES.threads
    resources:
        mem_mb=ANALYSES.memory,
    params:
        step=ANALYSES.spec,
    message:
        "{wildcards.trial}: analyses/{wildcards.name}"
    run:
        script("analysis", log, threads, input.history, params.step, output[0])
