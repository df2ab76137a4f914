#!/usr/bin/env python3
"""Writes the demo data sets into data/demo.

The synthetic sets are always written. The real ones are written too when a folder is given into which
Debian's r-cran-palmerpenguins and python3-vega-datasets were unpacked (see docs/guides/data.md).
"""

import argparse
import csv
import json
import math
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Row = dict[str, object]
DEMO = Path(__file__).resolve().parent / "demo"
PENGUINS = "usr/lib/R/site-library/palmerpenguins/extdata/penguins.csv"
VEGA = "usr/lib/python3/dist-packages/vega_datasets/_data"


def write(name: str, rows: Iterable[Row]) -> None:
    table = list(rows)
    with (DEMO / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)


def read(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def penguins(packages: Path) -> Iterator[Row]:
    return ({**row} for row in read(packages / PENGUINS) if "NA" not in row.values())


def cars(packages: Path) -> Iterator[Row]:
    for car in json.loads((packages / VEGA / "cars.json").read_text(encoding="utf-8")):
        if None in car.values():
            continue
        year = int(car["Year"][:4])
        yield {
            "miles_per_gallon": car["Miles_per_Gallon"],
            "displacement": car["Displacement"],
            "horsepower": car["Horsepower"],
            "weight_lb": car["Weight_in_lbs"],
            "acceleration": car["Acceleration"],
            "origin": car["Origin"],
            "cylinders": car["Cylinders"],
            "period": "1970-73" if year <= 1973 else "1974-78" if year <= 1978 else "1979-82",
        }


def weather(packages: Path) -> Iterator[Row]:
    for day in read(packages / VEGA / "seattle-weather.csv")[::2]:
        month = int(day.pop("date")[5:7])
        yield {**day, "season": ["winter", "spring", "summer", "autumn"][month % 12 // 3]}


class Draws:
    """Random numbers from random() alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self.uniform = random.Random(seed).random

    def normal(self, spread: float = 1) -> float:
        radius = math.sqrt(-2 * math.log(1 - self.uniform()))
        return spread * radius * math.cos(2 * math.pi * self.uniform())

    def point(self, size: int) -> list[float]:
        return [round(self.normal(), 3) for _ in range(size)]

    def pick(self, choices: str) -> str:
        return choices[int(self.uniform() * len(choices))]


def features(x: list[float]) -> Row:
    return {f"x{j + 1}": value for j, value in enumerate(x)}


def level(value: float, cut: float) -> str:
    return "low" if value < -cut else "high" if value > cut else "middle"


def linear(draws: Draws) -> Row:
    """Each target is a noisy linear rule of its own."""
    x = draws.point(8)
    scores = [x[0] + x[1], x[2] - x[1], x[3] - x[0]]
    best = max(range(3), key=lambda c: scores[c] + draws.normal(0.7))
    return {
        **features(x),
        "kind": "abc"[best],
        "state": "on" if x[4] - x[5] + draws.normal(0.7) > 0 else "off",
        "side": "left" if x[0] + x[6] + draws.normal(0.7) > 0.5 else "right",
    }


def rings(draws: Draws) -> Row:
    """Classes that no straight line separates."""
    x = draws.point(4)
    return {
        **features(x),
        "ring": level(math.hypot(x[0], x[1]) - 1.2 + draws.normal(0.1), 0.3),
        "signs": "same" if x[0] * x[1] + draws.normal(0.1) > 0 else "mixed",
        "wave": "above" if x[2] + draws.normal(0.2) > math.sin(2 * x[0]) else "below",
    }


def chain(draws: Draws) -> Row:
    """Each target depends on the one before it."""
    x = draws.point(6)
    first = x[0] + x[1] + draws.normal(0.5) > 0
    second = (x[2] if first else -x[2]) + draws.normal(0.3) > 0
    third = level(first + second - 1 + 0.5 * x[3] + draws.normal(0.3), 0.5)
    return {**features(x), "first": int(first), "second": int(second), "third": third}


def mixed(draws: Draws) -> Row:
    """Nominal and numeric features together."""
    x = draws.point(3)
    site, shift, tool = draws.pick("ABCDE"), draws.pick("DN"), draws.pick("PQRS")
    strain = x[0] + (site in "AB") - (tool == "S") + draws.normal(0.5)
    return {
        **features(x),
        "site": site,
        "shift": shift,
        "tool": tool,
        "wear": level(strain, 0.6),
        "fault": "yes" if strain + (x[1] if shift == "N" else 0) + draws.normal(0.5) > 1 else "no",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="?", type=Path, help="the folder of the unpacked packages")
    packages: Path | None = parser.parse_args().packages
    generators: list[Callable[[Draws], Row]] = [linear, rings, chain, mixed]
    for seed, generator in enumerate(generators, start=1):
        draws = Draws(seed)
        write(f"synthetic_{generator.__name__}", (generator(draws) for _ in range(400)))
    if packages is not None:
        for real in (penguins, cars, weather):
            write(real.__name__, real(packages))


if __name__ == "__main__":
    main()
