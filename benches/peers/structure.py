#!/usr/bin/env python3
"""Times what structure buys on the public files, and checks each answer.

Times are CPU time of the whole process. Needs RELSIEVE_CORPUS and `cargo build --release`.
"""

import argparse
import csv
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from corpus import Run, execute
from processes import corpus

LEVELS = ["gac", "rstar:2", "wrstar:3"]
# `auto` may take this many times as long as the best level, and this much more for each file.
RATIO, SECONDS_A_FILE = 1.3, 0.01


def table(path: Path) -> list[dict[str, str]]:
    with path.open() as rows:
        return list(csv.DictReader(rows, delimiter="\t"))


def files(root: Path) -> dict[Path, str]:
    """The XCSP and CNF files, each with its status."""
    return {
        root / folder / row["file"]: row["status"]
        for folder in ("xcsp", "cnf")
        for row in table(root / folder / "expected.tsv")
        if not row["file"].startswith("syntax-")
    }


def solve(level: str, path: Path, status: str, timeout: int, search: str = "fast") -> Run:
    run, _ = execute(level, path, timeout, ["--search", search])
    if run.is_solved and status not in ("-", run.status):
        sys.exit(f"{level} says {run.status} on {path.name}")
    return run


def counts(root: Path, options: argparse.Namespace) -> None:
    for row in table(root / "counts.tsv"):
        run, output = execute("auto", root / row["file"], options.timeout, ["--all", "--json"])
        if not output or json.loads(output)["solutions"] != int(row["solutions"]):
            sys.exit(f"The count of {row['file']} is wrong or missing.")
        print(f"{row['file']:50} {run.seconds:6.3f}")


def parity(root: Path, options: argparse.Namespace) -> None:
    for path, status in files(root).items():
        if re.match("dubois|pret", path.name, re.IGNORECASE):
            run = solve("auto", path, status, options.timeout)
            print(f"{path.name:30} {run.status:7} {run.seconds:6.3f}")


def auto(root: Path, options: argparse.Namespace) -> None:
    families: dict[str, dict[Path, str]] = defaultdict(dict)
    for path, status in files(root).items():
        is_cnf = path.parent.name == "cnf"
        family = "cnf/" + re.split(r"\d", path.name)[0] if is_cnf else path.parent.name
        families[family][path] = status
    for family, members in families.items():
        if not re.search(options.only, family):
            continue
        totals: dict[str, float] = {}
        for level in ["auto", *LEVELS]:
            totals[level] = 0.0
            for path, status in members.items():
                run = solve(level, path, status, options.timeout, options.search)
                totals[level] += run.seconds if run.is_solved else options.timeout
                # A level that is behind already cannot be the best.
                if any(totals[level] > totals[other] for other in totals if other != "auto"):
                    break
        best = min(LEVELS, key=totals.__getitem__)
        is_met = totals["auto"] <= RATIO * totals[best] + SECONDS_A_FILE * len(members)
        verdict = "within the bound" if is_met else "BEYOND THE BOUND"
        print(f"{family:18} auto {totals['auto']:7.3f}  {best:8} {totals[best]:7.3f}  {verdict}")


def main() -> None:
    races = {race.__name__: race for race in (counts, parity, auto)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=races)
    parser.add_argument("--timeout", type=int, default=10, metavar="SECONDS")
    parser.add_argument("--search", default="fast", help="for the race `auto`")
    parser.add_argument("--only", default="", metavar="REGEX", help="the families, likewise")
    options = parser.parse_args()
    folder = corpus()
    if folder is None:
        parser.error("set RELSIEVE_CORPUS to the folder that holds counts.tsv")
    races[options.race](folder.parent, options)


if __name__ == "__main__":
    main()
