from pathlib import Path

from tastenet.data.download import download


def main(url: str, sha256: str, target: Path) -> None:
    download(url, target, sha256)
