# From ratings to the paper. docs/architecture.md has a picture of these rules.

from tastenet.bundle import ROOT
from tastenet.study.pipeline import preflight
from tastenet.study.pipeline.plan import Plan


configfile: ROOT / "config/config.yaml"


# The plan checks every setting, and lists the study's trials (a data set under a split) and their steps.
with preflight.refusals():
    PLAN = Plan(workflow.config_settings.overwrite_config, defaults=config)


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/explorer.smk"
include: "workflow/rules/hooks.smk"


PRODUCTS = ["paper.html", "paper.pdf", "explore.html", "metrics.csv", "traits.csv", "scores"]


rule all:
    default_target: True
    input:
        [f"{RESULTS}/{name}" for name in PRODUCTS] if PLAN.writes_paper else PLAN.bare_targets,
