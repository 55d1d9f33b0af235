rule figures:
    """Draw the figures that this study's document shows."""
    input:
        plan=f"{RESULTS}/plan.json",
        results=PLAN.outputs(),
        code=code("figures"),
    output:
        directory(f"{RESULTS}/figures"),
    log:
        f"{LOGS}/figures.log",
    resources:
        mem_mb=measured.memory_mb("figures"),
    message:
        "Drawing the figures"
    run:
        script("figures", log, threads, input.plan, output[0])


rule render:
    """Fill the manuscript with results and render it."""
    input:
        plan=f"{RESULTS}/plan.json",
        results=PLAN.outputs(),
        figures=f"{RESULTS}/figures",
        text=sorted(path for path in (ROOT / "report").rglob("*") if path.is_file()),
        code=code("render"),
    output:
        directory(f"{RESULTS}/rendered"),
    log:
        f"{LOGS}/render.log",
    threads: 2
    resources:
        mem_mb=measured.memory_mb("render"),
    message:
        "Rendering"
    run:
        script("render", log, threads, input.plan, input.figures, output[0], threads)


rule paper:
    """Put a finished render in place. Snakemake deletes a job's outputs first, so this is its own job."""
    input:
        rendered=f"{RESULTS}/rendered",
        code=code("paper"),
    output:
        report(f"{RESULTS}/paper.html", category="Paper"),
        report(f"{RESULTS}/paper.pdf", category="Paper"),
        directory(f"{RESULTS}/tables"),
    log:
        f"{LOGS}/paper.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    message:
        "Writing {output}"
    run:
        script("paper", log, threads, input.rendered, output)
