#!/usr/bin/env python3
"""Prints the processor time and peak memory of `mdcbench data inspect` on generated files of two sizes."""

import argparse
import os
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

NUMERIC = 20
NOMINAL = 8  # the last three are the targets
SPARSE_COLUMNS = 20_000
SPARSE_ENTRIES = 20


def dense_rows(rows: int) -> Iterator[str]:
    for _ in range(rows):
        numbers = [f"{random.gauss(0, 100):.4f}" for _ in range(NUMERIC)]
        yield ",".join(numbers + random.choices(["red", "green", "blue"], k=NOMINAL))


def csv_lines(rows: int) -> Iterator[str]:
    yield ",".join(f"c{j}" for j in range(NUMERIC + NOMINAL))
    yield from dense_rows(rows)


def arff_header(numeric: int, nominal: int) -> Iterator[str]:
    yield "@relation generated"
    for j in range(numeric + nominal):
        yield f"@attribute c{j} " + ("numeric" if j < numeric else "{red,green,blue}")
    yield "@data"


def arff_lines(rows: int) -> Iterator[str]:
    yield from arff_header(NUMERIC, NOMINAL)
    yield from dense_rows(rows)


def sparse_lines(rows: int) -> Iterator[str]:
    yield from arff_header(SPARSE_COLUMNS, 3)
    for _ in range(rows):
        columns = sorted(random.sample(range(SPARSE_COLUMNS + 3), SPARSE_ENTRIES))
        values = (f"{random.gauss(0, 100):.4f}" if j < SPARSE_COLUMNS else "blue" for j in columns)
        yield "{" + ",".join(f"{j} {value}" for j, value in zip(columns, values)) + "}"


def measure(program: str, path: Path, columns: int) -> str:
    command = [program, "data", "inspect", str(path), "--targets", f"{columns - 2}-{columns}"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{program} failed on {path}")
    seconds = usage.ru_utime + usage.ru_stime
    return f"{path.stat().st_size / 1e6:.1f} | {seconds:.2f} | {usage.ru_maxrss * 1024 / 1e6:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of mdcbench")
    program: str = parser.parse_args().program
    random.seed(1)
    kinds = [
        ("CSV", csv_lines, NUMERIC + NOMINAL),
        ("ARFF", arff_lines, NUMERIC + NOMINAL),
        ("sparse ARFF", sparse_lines, SPARSE_COLUMNS + 3),
    ]
    print("| format | rows | file, MB | CPU, s | peak memory, MB |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for name, lines, columns in kinds:
            for rows in (30_000, 300_000):
                with path.open("w", encoding="utf-8") as file:
                    file.writelines(line + "\n" for line in lines(rows))
                print(f"| {name} | {rows:,} | {measure(program, path, columns)} |", flush=True)


if __name__ == "__main__":
    main()
