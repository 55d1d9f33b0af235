rule plan:
    """Record the checked settings for the figures and the text."""
    output:
        f"{RESULTS}/plan.json",
    log:
        f"{LOGS}/plan.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=measured.memory_mb("default"),
    params:
        summary=PLAN.summary(),
    message:
        "Recording the settings"
    script:
        "../scripts/plan.py"


rule figures:
    """Draw one module's figures."""
    input:
        plan=f"{RESULTS}/plan.json",
        results=PLAN.outputs(),
        code=lambda wildcards: sources(
            "tastenet.study.pipeline.drawing", f"tastenet.study.figures.{wildcards.name}"
        ),
    output:
        directory(f"{RESULTS}/figures/{{name}}"),
    log:
        f"{LOGS}/figures/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=measured.memory_mb("figures"),
    message:
        "Drawing {wildcards.name}"
    script:
        "../scripts/figures.py"


rule render:
    """Fill the manuscript with results and render it."""
    input:
        plan=f"{RESULTS}/plan.json",
        results=PLAN.outputs(),
        figures=expand(f"{RESULTS}/figures/{{name}}", name=FIGURE_MODULES),
        text=sorted(path for path in (ROOT / "report").rglob("*") if path.is_file()),
        code=sources(
            *(f"tastenet.study.paper.{path.stem}" for path in (PACKAGE / "study/paper").glob("*.py"))
        ),
    output:
        directory(f"{RESULTS}/rendered"),
    log:
        f"{LOGS}/render.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=measured.memory_mb("render"),
    message:
        "Rendering"
    script:
        "../scripts/render.py"


rule paper:
    """Put a finished render in place. Snakemake deletes a job's outputs first, so this is its own job."""
    input:
        f"{RESULTS}/rendered",
    output:
        report(f"{RESULTS}/paper.html", category="Paper"),
        report(f"{RESULTS}/paper.pdf", category="Paper"),
    log:
        f"{LOGS}/paper.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=measured.memory_mb("default"),
    message:
        "Writing {output}"
    script:
        "../scripts/paper.py"
