#!/usr/bin/env python3
"""Races relsieve against ACE and cosoco on the XCSP3 files of the corpus, one run at a time.

A run counts as solved if it answers within the limit of CPU time, start-up included. An answer
that contradicts expected.tsv, or another solver, ends the race with an error. Needs
RELSIEVE_CORPUS, GNU time, `cargo build --release`, and for the peers Java and
`pip install pycsp3 cosoco`.
"""

import argparse
import csv
import importlib.util
import json
import lzma
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path

from processes import RELSIEVE, Command, corpus, measure, relsieve_to_file

SOLVERS = ["auto", "gac", "ace", "cosoco"]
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


def run(solver: str, path: Path, options: argparse.Namespace) -> Run:
    done = measure(["prlimit", f"--cpu={options.timeout + 1}", "--core=0", *command(solver, path)])
    plain = re.sub(r"\x1b\[[0-9;]*m", "", done.output)
    answer = re.search(r"^s (\w+)", plain, re.MULTILINE)
    is_in_time = done.cpu_seconds <= options.timeout
    status = STATUSES.get(answer[1], "unknown") if answer and is_in_time else "unknown"
    if status == "sat" and options.check and solver in ("auto", "gac"):
        check_solution(path, done.output)
    # GNU time gives CPU time in hundredths, and the clock is finer for a short run.
    return Run(status, min(done.seconds, done.cpu_seconds + 0.01))


def race(folder: Path, options: argparse.Namespace, results: Results) -> list[str]:
    """Fills in the results that are missing, and gives the names of the files in the race."""
    with (folder / "expected.tsv").open() as table:
        expected = {row["file"]: row["status"] for row in csv.DictReader(table, delimiter="\t")}
    names = []
    for name, status in expected.items():
        if name.startswith("syntax-xcsp3/") or not re.search(options.only, name):
            continue
        text = lzma.decompress((folder / name).read_bytes())
        is_xcsp3 = b'format="XCSP3"' in text[:1000]
        if not is_xcsp3 and not options.xcsp2:
            continue
        names.append(name)
        runs = results.setdefault(name, {})
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / Path(name).stem
            if is_xcsp3:
                path.write_bytes(text)
            else:
                relsieve_to_file(["convert", folder / name, "--to", "xcsp3"], path)
            for solver in options.solvers.split(","):
                runs[solver] = run(solver, path, options)
        shown = "  ".join(f"{s} {r.status:7} {r.seconds:6.2f}" for s, r in runs.items())
        print(f"{Path(name).stem[:44]:44} {shown}", file=sys.stderr, flush=True)
        answers = {r.status for r in runs.values() if r.is_solved} | {status} - {"-"}
        if len(answers) > 1:
            sys.exit(f"The answers on {name} differ; expected.tsv says {status}.")
        if options.save:
            stored = {n: {s: asdict(r) for s, r in rs.items()} for n, rs in results.items()}
            options.save.write_text(json.dumps({"timeout": options.timeout, "runs": stored}))
    return names


def summarise(names: list[str], results: Results) -> None:
    solvers = [s for s in SOLVERS if all(s in results[name] for name in names)]
    solved = {s: {name for name in names if results[name][s].is_solved} for s in solvers}
    for solver in solvers:
        print(f"{solver:7} solves {len(solved[solver])} of {len(names)}")
    for a, b in combinations(solvers, 2):
        both = solved[a] & solved[b]
        first, second = (sum(results[name][s].seconds for name in both) for s in (a, b))
        if both:
            print(
                f"{a} and {b} both solve {len(both)}, in {first:.1f} s and {second:.1f} s"
                f" ({first / second:.2f} times as long)"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solvers", default=",".join(SOLVERS), help="which of %(default)s to run")
    parser.add_argument("--only", default="", metavar="REGEX", help="match a path in the corpus")
    parser.add_argument("--timeout", type=int, default=10, metavar="SECONDS")
    parser.add_argument("--xcsp2", action="store_true", help="add the XCSP 2.x files, converted")
    parser.add_argument("--check", action="store_true", help="run the checker on our solutions")
    parser.add_argument("--save", type=Path, metavar="FILE", help="save all results as JSON")
    parser.add_argument(
        "--reuse", type=Path, metavar="FILE", help="add other solvers' saved results"
    )
    options = parser.parse_args()
    if not set(options.solvers.split(",")) <= set(SOLVERS):
        parser.error(f"the solvers are {', '.join(SOLVERS)}")
    folder = corpus()
    if folder is None:
        parser.error("set RELSIEVE_CORPUS to the folder that holds xcsp/expected.tsv")
    results: Results = {}
    if options.reuse:
        saved = json.loads(options.reuse.read_text())
        if saved["timeout"] != options.timeout:
            parser.error(f"the saved results are for --timeout {saved['timeout']}")
        results = {n: {s: Run(**r) for s, r in rs.items()} for n, rs in saved["runs"].items()}
    names = race(folder, options, results)
    if not names:
        parser.error("--only matches no file")
    summarise(names, results)


if __name__ == "__main__":
    main()
