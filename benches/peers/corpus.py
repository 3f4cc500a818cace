#!/usr/bin/env python3
"""Races relsieve against ACE and cosoco on one set of public files.

A run counts as solved if it answers within the limit of CPU time, start-up included. An answer
that contradicts expected.tsv or another solver, and a file that relsieve refuses at a level that
promises not to, end the race with an error. Needs RELSIEVE_CORPUS, `cargo build --release`, and
for the peers Java and `pip install pycsp3 cosoco`.
"""

import argparse
import csv
import importlib.util
import lzma
import os
import re
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import geometric_mean

from processes import RELSIEVE, Command, corpus, relsieve_to_file

PEERS = ["ace", "cosoco"]
# A run this short is made three times, and the quickest counts.
SHORT_SECONDS = 0.1
# A file is reported as lost if it takes this many times a peer's time, and this much more.
LOST_RATIO, LOST_SECONDS = 3, 0.02
STATUSES = {
    "SATISFIABLE": "sat",
    "UNSATISFIABLE": "unsat",
    "UNSUPPORTED": "unsupported",
}


@dataclass(frozen=True)
class Run:
    """One solver on one file."""

    status: str
    seconds: float

    @property
    def is_solved(self) -> bool:
        return self.status in ("sat", "unsat")


Results = dict[str, dict[str, Run]]


def packaged(module: str, pattern: str) -> Path:
    """A file of a Python package, which is run directly so that no wrapper is timed."""
    package = importlib.util.find_spec(module)
    if package is None or package.origin is None:
        sys.exit("The peers are missing: pip install pycsp3 cosoco")
    return next(Path(package.origin).parent.glob(pattern))


def ace_jar() -> Path:
    return packaged("pycsp3", "solvers/ace/ACE-*.jar")


def command(solver: str, path: Path) -> Command:
    if solver == "ace":
        return [
            "java",
            "-XX:ActiveProcessorCount=1",
            "-jar",
            ace_jar(),
            path,
            "-reviser=Reviser",
        ]
    if solver == "cosoco":
        return [packaged("cosoco_bin", "cosoco"), path]
    return [RELSIEVE, "solve", path, "--level", solver]


def check_solution(path: Path, output: str) -> None:
    """Asks XCSP's own checker, which exits with 0 whatever it finds."""
    saved = path.with_suffix(".out")
    saved.write_text(output)
    checker = [
        "java",
        "-cp",
        str(ace_jar()),
        "org.xcsp.parser.callbacks.SolutionChecker",
    ]
    verdict = subprocess.run(
        [*checker, path, saved, "-cm"], capture_output=True, text=True, check=False
    )
    if not re.search(r"^OK", verdict.stdout, re.MULTILINE):
        sys.exit(
            f"The checker rejects the solution of {path.name}:\n{verdict.stdout}{verdict.stderr}"
        )


def execute(solver: str, path: Path, timeout: int, flags: Command = ()) -> tuple[Run, str]:
    """One process, with the CPU time that the kernel charged it, and its output."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        process = subprocess.Popen(
            [*command(solver, path), *flags],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        # Set from outside, since a wrapper would add a millisecond to runs that take two.
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (timeout, timeout))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = re.sub(r"\x1b\[[0-9;]*m", "", output.read())
    answer = re.search(r"^s (\w+)", text, re.MULTILINE)
    # A process that was stopped at the limit has a negative status.
    fallback = "error" if process.returncode > 0 else "unknown"
    outcome = STATUSES.get(answer[1], fallback) if answer else fallback
    return Run(outcome, usage.ru_utime + usage.ru_stime), text


def run(solver: str, path: Path, options: argparse.Namespace) -> Run:
    first, output = execute(solver, path, options.timeout)
    if first.status in ("unsupported", "error") and re.search("^auto$|@", solver):
        sys.exit(f"{solver} fails on {path.name}:\n{output}")
    if first.status == "sat" and options.check and solver not in PEERS:
        check_solution(path, output)
    repeats = 2 if first.seconds < SHORT_SECONDS else 0
    again = [execute(solver, path, options.timeout)[0] for _ in range(repeats)]
    return min([first, *again], key=lambda done: done.seconds)


def race_file(source: Path, status: str, options: argparse.Namespace) -> dict[str, Run]:
    """Every solver on one file; none if the file is left out."""
    if not source.stat().st_size:
        print(f"{source.name} is empty, so it is left out", file=sys.stderr)
        return {}
    text = lzma.decompress(source.read_bytes())
    is_xcsp3 = b'format="XCSP3"' in text[:1000]
    if not is_xcsp3 and not options.convert:
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        path = (Path(scratch) / source.stem).with_suffix(".xml")
        if is_xcsp3:
            path.write_bytes(text)
        else:
            relsieve_to_file(["convert", source, "--to", "xcsp3"], path)
        runs = {solver: run(solver, path, options) for solver in options.solvers.split(",")}
    shown = "  ".join(f"{s} {r.status:7} {r.seconds:6.3f}" for s, r in runs.items())
    print(f"{source.stem[:44]:44} {shown}", file=sys.stderr, flush=True)
    if len({r.status for r in runs.values() if r.is_solved} | {status} - {"-"}) > 1:
        sys.exit(f"The answers on {source.name} differ; expected.tsv says {status}.")
    return runs


def race(folder: Path, options: argparse.Namespace) -> Results:
    with (folder / "expected.tsv").open() as table:
        expected = {row["file"]: row["status"] for row in csv.DictReader(table, delimiter="\t")}
    names = [n for n in expected if re.search(options.only, n) and not n.startswith("syntax-")]
    with ThreadPoolExecutor(options.jobs) as pool:
        every = pool.map(lambda name: race_file(folder / name, expected[name], options), names)
        return {name: runs for name, runs in zip(names, every, strict=True) if runs}


def summarise(solvers: list[str], results: Results) -> None:
    solved = {s: {name for name, runs in results.items() if runs[s].is_solved} for s in solvers}
    for solver in solvers:
        print(f"{solver:7} solves {len(solved[solver])} of {len(results)}")
    for a, b in combinations(solvers, 2):
        times = [(results[n][a].seconds, results[n][b].seconds) for n in solved[a] & solved[b]]
        if times:
            first, second = map(sum, zip(*times, strict=True))
            speed = geometric_mean(theirs / ours for ours, theirs in times)
            print(
                f"{a} and {b} both solve {len(times)}, in {first:.1f} s and {second:.1f} s;"
                f" in the geometric mean {a} is {speed:.2f} times as fast"
            )
        for name in sorted(solved[b]) if a not in PEERS else []:
            ours, theirs = results[name][a], results[name][b]
            if not ours.is_solved or ours.seconds > LOST_RATIO * theirs.seconds + LOST_SECONDS:
                print(
                    f"  lost {name}: {ours.status} in {ours.seconds:.3f} s, {theirs.seconds:.3f} s"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="xcsp", help="the corpus's folder, such as models")
    parser.add_argument(
        "--solvers", default="auto,gac,ace,cosoco", help="levels and peers (%(default)s)"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="match a path in the set")
    parser.add_argument("--timeout", type=int, default=10, metavar="SECONDS")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="files to race at once")
    parser.add_argument("--convert", action="store_true", help="add XCSP 2.x and CNF, as XCSP3")
    parser.add_argument("--check", action="store_true", help="run the checker on our solutions")
    options = parser.parse_args()
    folder = corpus(options.set)
    if folder is None:
        parser.error(f"set RELSIEVE_CORPUS to the folder that holds {options.set}/expected.tsv")
    results = race(folder, options)
    if not results:
        parser.error("--only matches no file")
    summarise(options.solvers.split(","), results)


if __name__ == "__main__":
    main()
