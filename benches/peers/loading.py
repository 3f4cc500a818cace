#!/usr/bin/env python3
"""Times relsieve and cosoco on a 50 MB table file that fails at the root: all reading and set-up.

Needs GNU time, `cargo build --release` and `pip install cosoco`.
"""

import sys
import tempfile
from pathlib import Path

from corpus import command
from processes import measure, relsieve_to_file

NETWORK = "random --arity 6 --variables 60 --domain 20 --constraints 32 --tuples 100000 --seed 1"
CLASH = "".join(
    f"<extension> <list> x[0] x[1] </list> <supports> {row} </supports> </extension>"
    for row in ("(0,0)", "(1,1)")
)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "tables.xml"
        relsieve_to_file(["generate", *NETWORK.split()], path)
        path.write_text(path.read_text().replace("</constraints>", f"{CLASH}</constraints>"))
        print(f"{path.stat().st_size / 1e6:.0f} MB, best of 3")
        for name, solver in (("relsieve", "auto"), ("cosoco", "cosoco")):
            best = min(
                (measure(command(solver, path)) for _ in range(3)),
                key=lambda r: r.seconds,
            )
            if "s UNSATISFIABLE" not in best.output:
                sys.exit(f"{name} did not answer:\n{best.output[-1000:]}")
            print(
                f"{name:9} {best.seconds:.2f} s, {best.cpu_seconds:.2f} s of CPU,"
                f" {best.megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
