#!/usr/bin/env python3
"""Times `sac` at the root of an XCSP file against ACE's two algorithms for it.

ACE is charged its preprocessing only, and relsieve its whole process. Needs GNU time, Java,
`cargo build --release` and `pip install pycsp3`.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from corpus import ace_jar
from processes import RELSIEVE, measure, relsieve_to_file

REPEATS = 5


def ace_seconds(path: Path, algorithm: str) -> float:
    output = measure(["java", "-jar", ace_jar(), path, "-npc", "-search=false", f"-p={algorithm}"])
    found = re.search(r"\n\s*preprocessing\n.*?wck:([\d.]+)", output.output, re.DOTALL)
    if not found:
        sys.exit(f"ACE did not preprocess {path}:\n{output.output[-1000:]}")
    return float(found[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    source = parser.parse_args().file
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "instance.xml"
        relsieve_to_file(["convert", source, "--to", "xcsp3"], path)
        runs = (
            measure([RELSIEVE, "propagate", path, "--level", "sac", "--json"])
            for _ in range(REPEATS)
        )
        ours = min(runs, key=lambda run: run.seconds)
        left = sum(map(len, json.loads(ours.output).get("domains", {}).values()))
        print(f"relsieve {ours.seconds:.3f} s, {left} values left (best of {REPEATS})")
        for algorithm in ("SAC", "SAC3"):
            theirs = min(ace_seconds(path, algorithm) for _ in range(REPEATS))
            print(f"ACE {algorithm:4} {theirs:.3f} s, {theirs / ours.seconds:.1f} times as long")


if __name__ == "__main__":
    main()
