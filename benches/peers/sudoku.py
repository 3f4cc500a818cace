#!/usr/bin/env python3
"""Races relsieve against Gecode and the crate `sudoku`: solve each puzzle and prove it unique.

Each runs on one thread. Gecode has domain-consistent allDifferent and first-fail, and is charged
its search time only, less that of a full grid. The others are charged their whole process. Needs
fzn-gecode, GNU time, cargo and `cargo build --release`.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import RELSIEVE, ROOT, Command, measure

# Each time is the least of this many runs.
RUNS = 3

# The crate is under the AGPL, so it is built apart from relsieve and run as a process.
PEER = ROOT / "target/sudoku-peer"
PEER_MANIFEST = """[package]
name = "peer"
edition = "2024"
[dependencies]
sudoku = "0.8"
[profile.release]
lto = true
[workspace]
"""
PEER_SOURCE = """use std::io::Write;
fn main() {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for line in std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap().lines() {
        let solution = sudoku::Sudoku::from_str_line(line).unwrap().solution().unwrap();
        writeln!(out, "{}", solution.to_str_line()).unwrap();
    }
}
"""
UNITS = (
    [[9 * row + column for column in range(9)] for row in range(9)]
    + [[9 * row + column for row in range(9)] for column in range(9)]
    + [[27 * (b // 3) + 3 * (b % 3) + 9 * (k // 3) + k % 3 for k in range(9)] for b in range(9)]
)


def build_peer() -> Path:
    binary = PEER / "target/release/peer"
    if not binary.exists():
        (PEER / "src").mkdir(parents=True, exist_ok=True)
        (PEER / "Cargo.toml").write_text(PEER_MANIFEST)
        (PEER / "src/main.rs").write_text(PEER_SOURCE)
        build = ["cargo", "build", "--quiet", "--release", "--target-dir", "target"]
        subprocess.run(build, cwd=PEER, check=True)
    return binary


def flatzinc(puzzle: str) -> str:
    def array(cells: list[int]) -> str:
        return "[" + ",".join(f"x{cell}" for cell in cells) + "]"

    ranges = ["1..9" if given in ".0" else f"{given}..{given}" for given in puzzle]
    lines = [f"var {values}: x{cell} :: output_var;" for cell, values in enumerate(ranges)]
    lines += [f"constraint all_different_int({array(unit)}) :: domain;" for unit in UNITS]
    search = f"int_search({array(list(range(81)))}, first_fail, indomain_min, complete)"
    return "\n".join([*lines, f"solve :: {search} satisfy;\n"])


def search(puzzle: str, file: Path, runs: int) -> tuple[float, str]:
    """Gecode's least search time in some runs, and all the digits that it printed."""
    file.write_text(flatzinc(puzzle))
    command: Command = ["fzn-gecode", "-s", "-n", "2", file]
    outputs = [subprocess.check_output(command, text=True) for _ in range(runs)]
    cells = sorted((int(cell), digit) for cell, digit in re.findall(r"x(\d+) = (\d)", outputs[0]))
    seconds = min(float(re.findall(r"solveTime=(\S+)", output)[0]) for output in outputs)
    return seconds, "".join(digit for _, digit in cells)


def gecode(puzzles: list[str], file: Path) -> tuple[float, list[str]]:
    """The microseconds a puzzle, beyond what a full grid takes, and the solutions."""
    times, solutions = zip(*(search(puzzle, file, RUNS) for puzzle in puzzles), strict=True)
    overhead, _ = search(solutions[0], file, 10 * RUNS)
    return 1e6 * (sum(times) / len(times) - overhead), list(solutions)


def process(command: Command, puzzles: list[str], file: Path) -> tuple[float, list[str]]:
    """As `gecode`. The puzzles are repeated until the run is long enough to time."""
    copies = 1
    while True:
        file.write_text("".join(f"{puzzle}\n" for puzzle in puzzles) * copies)
        done = measure([*command, file])
        if done.status or "several" in done.output:
            sys.exit(f"{command[0]} failed:\n{done.output[-1000:]}")
        if done.cpu_seconds > 0.1:
            solutions = [line[:81] for line in done.output.splitlines()[: len(puzzles)]]
            again = [measure([*command, file]).seconds for _ in range(RUNS - 1)]
            return 1e6 * min([done.seconds, *again]) / (copies * len(puzzles)), solutions
        copies *= 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="9 x 9 puzzles in line form")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth puzzle")
    parser.add_argument("--engines", default="auto,links,csp,sat", help="of relsieve")
    args = parser.parse_args()
    solve: Command = [RELSIEVE, "sudoku", "solve", "--jobs", "1", "--engine"]
    commands: dict[str, Command] = {"crate sudoku": [build_peer()]}
    commands |= {f"relsieve {engine}": [*solve, engine] for engine in args.engines.split(",")}
    print("| puzzles | solver | microseconds a puzzle | Gecode's time over it |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for path in args.files:
            puzzles = re.findall(r"^[.\d]{81}", path.read_text(), re.MULTILINE)[:: args.every]
            base, expected = gecode(puzzles, Path(scratch, "puzzle.fzn"))
            print(f"| {path.stem} | Gecode | {base:.1f} | 1.0 |", flush=True)
            for name, command in commands.items():
                time, solutions = process(command, puzzles, Path(scratch, "puzzles.txt"))
                if solutions != expected:
                    sys.exit(f"{name} and Gecode disagree on {path}")
                print(f"| {path.stem} | {name} | {time:.1f} | {base / time:.1f} |", flush=True)


if __name__ == "__main__":
    main()
