"""Writes measured figures into docs/performance.md. Run it after `make bench` and benchmarks.scale."""

import argparse
from pathlib import Path

import pandas as pd

from tastenet.bundle import ROOT
from tastenet.store import write_text
from tastenet.study.pipeline.publishing import with_blocks

PAGE = ROOT / "docs/performance.md"


def stages(table: pd.DataFrame) -> str:
    lines = []
    for row in table.itertuples():
        verdict = "met" if row.quality_ok and row.speedup >= row.target else "missed"
        scored = row.metric not in ("agreement", "completeness")
        same = "the same" if row.quality_ok else "worse"
        lines.append(
            {
                "Work": row.work,
                "Peer": row.peer,
                "Ours, s": f"{row.seconds:.3g}",
                "Peer, s": f"{row.peer_seconds:.3g}",
                "Ratio": f"{row.speedup:.1f}×",
                "Goal": "" if pd.isna(row.target) else f"{row.target:g}×, {verdict}",
                "Result, ours / peer": f"{row.metric} {row.quality:.3f} / {row.peer_quality:.3f}"
                if scored
                else same,
                "Compiling, s": "included" if pd.isna(row.compile_seconds) else f"{row.compile_seconds:.1f}",
            }
        )
    first = table.iloc[0]
    return f"Measured on {first['cores']} cores ({first['processor']}).\n\n{markdown(lines)}"


def growth(table: pd.DataFrame) -> str:
    return markdown(
        [
            {
                "Call": row.call,
                "Sample, ms": f"{1000 * row.seconds:,.1f}",
                "Ten times the users, ms": f"{1000 * row.seconds_larger:,.1f}",
                "Time grows": f"{row.growth:g}×",
                "The job grows": f"{row.job_growth:g}×",
            }
            for row in table.itertuples()
        ]
    )


def scale(table: pd.DataFrame) -> str:
    return markdown(
        [
            {
                "Million ratings": f"{25 * row.fraction:g}",
                "CPU time of all jobs, s": f"{row.cpu_seconds:,.0f}",
                "Largest job, GB": f"{row.peak_mb / 1000:.1f}",
            }
            for row in table[table["job"] == "total"].itertuples()
        ]
    )


def markdown(rows: list[dict[str, str]]) -> str:
    lines = [[*rows[0]], ["---"] * len(rows[0]), *([*row.values()] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    tables = {"benchmarks": stages, "growth": growth, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    for name in tables:
        parser.add_argument(f"--{name}", type=Path, metavar=f"{name}.csv")
    files = {name: file for name, file in vars(parser.parse_args()).items() if file}
    blocks = {name: tables[name](pd.read_csv(file)) for name, file in files.items()}
    write_text(PAGE, with_blocks(PAGE.read_text(encoding="utf-8"), blocks))


if __name__ == "__main__":
    main()
