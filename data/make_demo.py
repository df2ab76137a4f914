#!/usr/bin/env python3
"""Writes the demo data sets into data/demo.

The synthetic sets are always written. The real ones are written too when a folder is given into which
Debian's r-cran-palmerpenguins and python3-vega-datasets were unpacked, by apt-get download and dpkg -x.
"""

import argparse
import csv
import datetime
import json
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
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

    def pick(self, choices: Sequence[str]) -> str:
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


# For each category the words that all its tickets may use, and those of each of its issues.
TICKET_PHRASES = {
    "billing": (
        ["my last bill looks wrong", "a question about the payment", "something is off with my card"],
        {
            "refund": ["I want my money back", "the refund has not arrived", "please reimburse me"],
            "double charge": ["I was charged twice", "the same amount was taken again"],
            "invoice": ["the invoice lacks our VAT number", "please send a receipt", "I need an invoice"],
        },
    ),
    "delivery": (
        ["it is about my parcel", "the courier was no help", "a problem with the shipment"],
        {
            "late": ["still waiting after two weeks", "tracking has not moved", "it is overdue"],
            "damaged": ["the box was crushed", "it arrived with a cracked case"],
        },
    ),
    "device": (
        ["the device is acting up", "it worked until the update", "a restart did not help"],
        {
            "battery": ["the battery drains overnight", "it will not charge", "it gets hot and dies"],
            "connection": ["the wifi keeps dropping", "it cannot find the network", "pairing fails"],
            "display": ["the screen flickers", "the display stays black"],
        },
    ),
}
OPENINGS = ["", "", "hello,", "dear team,", "good morning,", "sorry to bother you,"]
CLOSINGS = ["", "", "thanks", "please advise", "can you look into it", "kind regards"]
URGENT_CLOSINGS = ["this is urgent", "we cannot work like this", "I need an answer today"]


def ticket(draws: Draws, number: int) -> Row:
    """A support ticket. Its words tell the category and the issue, though some are vague or misleading. The
    product hints at the category, and the plan, the words and the hour bear on the priority."""
    category = draws.pick(list(TICKET_PHRASES))
    general, issues = TICKET_PHRASES[category]
    issue = draws.pick([*issues, *issues, "other"])
    phrases = [draws.pick(general)] if draws.uniform() < 0.7 else []
    if issue != "other" and draws.uniform() < 0.8:
        phrases.append(draws.pick(issues[issue]))
    if draws.uniform() < 0.2:
        phrases.append(draws.pick(TICKET_PHRASES[draws.pick(list(TICKET_PHRASES))][0]))
    urgent = draws.uniform() < 0.2
    phrases.append(draws.pick(URGENT_CLOSINGS if urgent else CLOSINGS))
    body = ". ".join(phrase for phrase in phrases if phrase)
    hour = int(24 * draws.uniform())
    opened = datetime.datetime(2025, 1, 1, hour, int(60 * draws.uniform())) + datetime.timedelta(number // 4)
    series = "CAM" if category == "device" and draws.uniform() < 0.6 else draws.pick(["CAM", "HUB", "TAB"])
    plan = draws.pick(["free", "free", "home", "business"])
    pressure = 2 * urgent + 1.2 * (plan == "business") + (hour < 6) + draws.normal(0.6)
    priority = "high" if pressure > 2.4 else "normal" if pressure > 0.6 else "low"
    return {
        "ticket": f"T{10001 + number}",
        "opened": f"{opened:%Y-%m-%d %H:%M}",
        "product": f"{series}-{100 + int(60 * draws.uniform() ** 3)}",
        "plan": plan,
        "message": f"{draws.pick(OPENINGS)} {body or 'please call me'}".strip(),
        "category": category,
        "issue": issue,
        "priority": priority if draws.uniform() < 0.9 else "",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="?", type=Path, help="the folder of the unpacked packages")
    packages: Path | None = parser.parse_args().packages
    generators: list[Callable[[Draws], Row]] = [linear, rings, chain, mixed]
    for seed, generator in enumerate(generators, start=1):
        draws = Draws(seed)
        write(f"synthetic_{generator.__name__}", (generator(draws) for _ in range(400)))
    draws = Draws(5)
    write("synthetic_tickets", (ticket(draws, number) for number in range(1500)))
    if packages is not None:
        for real in (penguins, cars, weather):
            write(real.__name__, real(packages))


if __name__ == "__main__":
    main()
