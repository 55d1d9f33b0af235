from pathlib import Path
from typing import Any

from tastenet.store import to_json, write_text


def main(summary: dict[str, Any], target: Path) -> None:
    write_text(target, to_json(summary))
