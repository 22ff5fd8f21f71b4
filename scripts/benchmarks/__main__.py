import argparse
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from . import clips, costs, features, goals, growth, inspection, measure, models
from .chart import draw_chart
from .measure import Race


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def print_race(name: str, race: Race) -> None:
    ours, peer, floor = race.ours, race.peer, race.floor
    written = [f"{each.megabytes_written():.2f}" for each in (ours, peer) if each and each.megabytes_written()]
    print_row(name, f"{ours.seconds:.3f}",
              f"**{peer.seconds / ours.seconds:.2f}x** {peer.label}" if peer else "",
              f"{floor.seconds / ours.seconds:.2f}x {floor.label}" if floor else "",
              race.goal, " / ".join(written), f"{ours.peak_megabytes():.0f}")


def run_races(cases: dict[str, Callable[[], Race]], names: list[str], rounds: int) -> dict[str, float]:
    if names:
        print_heading("Work", "Seconds", "Speed against", "And against", "Goal", "MB written / peer's", "Peak MB")
    ratios = {}
    for name in names:
        race = cases[name]()
        race.run(rounds)
        print_race(name, race)
        if race.peer:
            ratios[name] = race.peer.seconds / race.ours.seconds
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("patterns", nargs="*", help="run only the cases whose names hold one of these")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each command; short ones get 5x")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--chart", type=lambda name: Path(name).resolve(), help="write the first table as an SVG chart")
    parser.add_argument("--shaders", type=lambda name: Path(name).resolve(), default=inspection.shaders,
                        help="a folder of .frag files, such as published ones, for the cases that take a suite")
    options = parser.parse_args()
    inspection.shaders = options.shaders
    measure.device = options.device

    def chosen(names: Iterable[str]) -> list[str]:
        return [name for name in names if any(pattern.lower() in name.lower() for pattern in options.patterns or [""])]

    with tempfile.TemporaryDirectory(prefix="glshot-bench-") as scratch:
        os.chdir(scratch)
        ratios = run_races(goals.CASES, chosen(goals.CASES), options.rounds)
        if options.chart and ratios:
            options.chart.write_text(draw_chart(ratios))
        run_races(features.CASES, chosen(features.CASES), options.rounds)
        run_races(inspection.CASES, chosen(inspection.CASES), options.rounds)
        run_races(clips.CASES, chosen(clips.CASES), options.rounds)
        run_races(models.CASES, chosen(models.CASES), options.rounds)
        all_costs = costs.CASES | growth.CASES
        if chosen(all_costs):
            print_heading("Cost", "Measured", "Goal")
        for name in chosen(all_costs):
            case, goal = all_costs[name]
            print_row(name, case(options.rounds), goal)


main()
