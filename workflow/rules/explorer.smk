CATALOGUE = PLAN.catalogue


rule catalogue:
    """Train the model behind `tastenet recommend` and the explorer on a whole data set."""
    input:
        dataset=CATALOGUE.folder,
        code=code("catalogue"),
    output:
        directory(f"{RESULTS}/catalogue"),
    log:
        f"{LOGS}/catalogue.log",
    threads: measured.threads("catalogue", CATALOGUE.source.millions)
    resources:
        mem_mb=measured.memory_mb("catalogue", CATALOGUE.source.millions),
    params:
        # The job works these out from the user's settings. They are here so that a change reruns it.
        settings=[CATALOGUE.label, CATALOGUE.seed, CATALOGUE.labels, CATALOGUE.settings],
    message:
        "Training the catalogue"
    run:
        script("catalogue", log, threads, input.dataset, CATALOGUE.overrides, output[0])


rule explore:
    """Write the page on which a reader rates films and edits their tastes."""
    input:
        catalogue=f"{RESULTS}/catalogue",
        code=code("explore"),
    output:
        report(f"{RESULTS}/explore.html", category="Taste"),
    log:
        f"{LOGS}/explore.log",
    resources:
        mem_mb=measured.memory_mb("default"),
    message:
        "Writing {output}"
    run:
        script("explore", log, threads, input.catalogue, output[0])
