import sys

from tastenet.errors import InputError
from tastenet.study.pipeline.plan import Plan
from tastenet.study.pipeline.preflight import check_own_files

try:
    PLAN = Plan(config)
    check_own_files(PLAN)
except InputError as error:
    sys.exit(f"tastenet: {error}")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/paper.smk"


rule all:
    default_target: True
    input:
        f"{RESULTS}/paper.html",
        f"{RESULTS}/paper.pdf",
        f"{RESULTS}/metrics.csv",
        [f"{RESULTS}/catalogue"] if PLAN.config.catalogue.with_paper else [],


rule records:
    input:
        f"{RESULTS}/records.csv",
