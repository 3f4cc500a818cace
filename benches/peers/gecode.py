#!/usr/bin/env python3
"""Races relsieve against Gecode on the same search trees, and stops if the trees differ.

Both look for all solutions under the lex order, up to as many failures as take Gecode 1 to 2 s.
Gecode runs a relational level on its encoding. A ratio is Gecode's search time over relsieve's
whole process. Needs fzn-gecode, GNU time and `cargo build --release`; the real families also
need RELSIEVE_CORPUS.
"""

import argparse
import json
import lzma
import re
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from processes import RELSIEVE, corpus, measure, relsieve_to_file


@dataclass(frozen=True)
class Case:
    """A network, from the arguments of `generate` or a path in the corpus, and a limit."""

    level: str
    name: str
    failures: int
    source: str

    @property
    def is_real(self) -> bool:
        return "/" in self.source


def tables(arity: int, variables: int, domain: int, constraints: int, tuples: int) -> str:
    return (
        f"random --arity {arity} --variables {variables} --domain {domain}"
        f" --constraints {constraints} --tuples {tuples}"
    )


def words(rows: int, columns: int, count: int) -> str:
    return f"words --rows {rows} --columns {columns} --words {count}"


OGD = "crossword-ogd/Crossword-m18-ogd2008-vg"
ROWS = {
    "gac": [
        Case("gac", "arity3-50", 40_000, tables(3, 44, 4, 250, 50)),
        Case("gac", "arity3-88", 100_000, tables(3, 34, 6, 68, 88)),
        Case("gac", "arity3-3000", 32_000, tables(3, 20, 20, 62, 3000)),
        Case("gac", "arity5-900", 100_000, tables(5, 22, 6, 20, 900)),
        Case("gac", "arity8-7000", 200_000, tables(8, 22, 4, 14, 7000)),
        Case("gac", "arity10-100000", 200_000, tables(10, 19, 5, 7, 100_000)),
        Case("gac", "words5x6", 50_000, words(5, 6, 2500)),
        Case("gac", "words7x7", 28_000, words(7, 7, 30_000)),
        Case("gac", "crossword7x8", 10_000, f"{OGD}-07-08_c18"),
        Case("gac", "crossword8x9", 9000, f"{OGD}-08-09_c18"),
        Case("gac", "renault", 250_000, "modifiedRenault/RenaultMod-01"),
        Case("gac", "tsp", 10_000, "tsp/TravellingSalesman-25-003_X2"),
        # Gecode takes half a minute and 5.5 GB to read this one.
        Case("gac", "bdd", 20_000, "bdd/bdd-18-21-2-133-78-01"),
        Case("gac", "aim", 110_000, "aim-200/aim-200-2-0-unsat-1"),
        Case("gac", "nonogram", 6000, "nonogram/Nonogram-039-ternary-table_c23"),
    ],
    "binary": [
        Case("gac", "dense12", 26_000, tables(2, 28, 12, 270, 111)),
        Case("gac", "dense30", 17_000, tables(2, 20, 30, 190, 625)),
        Case("gac", "sparse10", 18_000, tables(2, 100, 10, 400, 56)),
        Case("gac", "sparse100", 10_000, tables(2, 30, 100, 70, 1350)),
        Case("gac", "qcp", 25_000, "qcp-qwh/qcp-15-120-10_X2"),
        Case("gac", "qwh", 16_000, "qcp-qwh/qwh-20-166-0_X2"),
    ],
    "pairs": [
        Case("r1:2", "arity3", 42_000, tables(3, 40, 6, 80, 88)),
        Case("r1:2", "arity4", 28_000, tables(4, 36, 4, 56, 104)),
        Case("r1:2", "arity5", 17_000, tables(5, 40, 3, 46, 92)),
        Case("rstar:2", "arity3", 36_000, tables(3, 42, 6, 84, 88)),
        Case("rstar:2", "arity5", 7500, tables(5, 26, 6, 23, 1000)),
        Case("rstar:2", "arity8", 950, tables(8, 28, 4, 18, 7500)),
        Case("rstar:2", "dubois", 650_000, "dubois --degree 24"),
        Case("rstar:2", "aim", 90_000, "aim-200/aim-200-2-0-unsat-1"),
    ],
    "triples": [
        Case("r1:3", "binary", 9000, tables(2, 90, 8, 400, 40)),
        Case("r1:3", "arity3", 12_000, tables(3, 120, 4, 176, 25)),
        Case("r1:3", "arity4", 12_000, tables(4, 64, 3, 62, 26)),
        Case("rstar:3", "binary", 3500, tables(2, 90, 8, 400, 40)),
        Case("rstar:3", "arity3", 4200, tables(3, 120, 4, 176, 25)),
        Case("rstar:3", "arity4", 2200, tables(4, 90, 3, 87, 26)),
        Case("rstar:3", "dubois", 600_000, "dubois --degree 26"),
    ],
}


@dataclass(frozen=True)
class Run:
    """The tree that one solver searched, and what that cost."""

    failures: int
    solutions: int
    nodes: int
    seconds: float
    megabytes: float


def network(case: Case, seed: int, folder: Path) -> Path:
    """The XCSP file of a case, which is plain, as Gecode's input is."""
    stem = Path(case.source).name if case.is_real else f"{case.source} --seed {seed}"
    path = folder / (re.sub(r"\W+", "-", stem) + ".xml")
    if not path.exists():
        public = corpus()
        if public and case.is_real:
            path.write_bytes(lzma.decompress((public / f"{case.source}.xml.lzma").read_bytes()))
        else:
            relsieve_to_file(["generate", *stem.split()], path)
    return path


def encoding(case: Case, xcsp: Path) -> Path:
    """The FlatZinc file of a case, with no output, since relsieve prints one solution at most."""
    path = xcsp.with_suffix(f".{case.level.replace(':', '')}.fzn")
    if not path.exists():
        relsieve_to_file(["convert", xcsp, "--to", "flatzinc", "--encode", case.level], path)
        path.write_bytes(path.read_bytes().replace(b" :: output_var", b""))
    return path


def run_gecode(case: Case, xcsp: Path, reuse: bool) -> Run:
    saved = xcsp.with_suffix(f".{case.level.replace(':', '')}.{case.failures}.json")
    if reuse and saved.exists():
        return Run(**json.loads(saved.read_text()))
    # Gecode stops once it is past its limit.
    limit = ["-a", "-fail", str(case.failures - 1)]
    done = measure(["fzn-gecode", "-s", *limit, encoding(case, xcsp)])
    found = dict(re.findall(r"mzn-stat: (\w+)=(\S+)", done.output))
    if "solveTime" not in found:
        sys.exit(f"Gecode failed on {xcsp}:\n{done.output[-1000:]}")
    counts = int(found["failures"]), int(found["solutions"]), int(found["nodes"])
    run = Run(*counts, float(found["solveTime"]), done.megabytes)
    saved.write_text(json.dumps(asdict(run)))
    return run


def arguments(case: Case, xcsp: Path) -> list[str]:
    limit = f"--all --max-failures {case.failures}"
    return [
        "solve",
        str(xcsp),
        *f"--level {case.level} --search lex --json {limit}".split(),
    ]


def run_relsieve(case: Case, xcsp: Path) -> Run:
    done = measure([RELSIEVE, *arguments(case, xcsp)])
    if done.status:
        sys.exit(f"relsieve failed on {xcsp}:\n{done.output[-1000:]}")
    found = json.loads(done.output)
    # Gecode counts the root, each decision, and the refutation after each leaf but the last.
    nodes = found["decisions"] + found["failures"] + found["solutions"]
    return Run(found["failures"], found["solutions"], nodes, done.seconds, done.megabytes)


def race(case: Case, folder: Path, options: argparse.Namespace) -> float:
    """Prints one line of the table, and gives its ratio."""
    xcsp = network(case, options.seed, folder)
    theirs = run_gecode(case, xcsp, options.reuse)
    ours = min(
        (run_relsieve(case, xcsp) for _ in range(options.repeat)),
        key=lambda run: run.seconds,
    )
    command = " ".join(["relsieve", *arguments(case, xcsp)])
    if (ours.failures, ours.solutions, ours.nodes) != (
        theirs.failures,
        theirs.solutions,
        theirs.nodes,
    ):
        sys.exit(f"The trees differ on {command}\n  Gecode:   {theirs}\n  relsieve: {ours}")
    ratio = theirs.seconds / ours.seconds
    print(
        f"{case.level:8} {case.name:15} {ours.failures:9} {theirs.seconds:9.3f} {ours.seconds:11.3f}"
        f" {ratio:6.1f}x {theirs.megabytes:10.0f} {ours.megabytes:12.0f}",
        flush=True,
    )
    if options.verbose:
        print(f"  {command}")
    return ratio


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", default=",".join(ROWS), help="which of %(default)s to run")
    parser.add_argument("--only", default="", metavar="REGEX", help="match 'LEVEL NAME' of a case")
    parser.add_argument("--seed", type=int, default=1, help="of the generated networks")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep files and Gecode's results")
    parser.add_argument("--reuse", action="store_true", help="take Gecode's results from --keep")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="time our best of N")
    parser.add_argument("--verbose", action="store_true", help="print each relsieve command")
    options = parser.parse_args()
    if not set(options.rows.split(",")) <= set(ROWS):
        parser.error(f"the rows are {', '.join(ROWS)}")
    if options.reuse and not options.keep:
        parser.error("--reuse needs --keep")
    return options


def main() -> None:
    options = parse_options()
    if not corpus():
        print(
            "RELSIEVE_CORPUS is not set, so the real families are skipped.",
            file=sys.stderr,
        )
    print(
        "level    network          failures  Gecode s  relsieve s   ratio  Gecode MB  relsieve MB"
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for row in options.rows.split(","):
            cases = [c for c in ROWS[row] if re.search(options.only, f"{c.level} {c.name}")]
            ratios = [race(c, folder, options) for c in cases if corpus() or not c.is_real]
            if ratios:
                print(
                    f"{row}: geometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x\n"
                )


if __name__ == "__main__":
    main()
