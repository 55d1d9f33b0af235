from pathlib import Path

from tastenet.store import write_text
from tastenet.study.paper.replication import claims_frame
from tastenet.study.results import Results


def main(plan: Path, target: Path) -> None:
    write_text(target, claims_frame(Results(plan.parent)).to_csv(index=False))
