"""What the races share: the binary under test, the corpus, and measured processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELSIEVE = Path(os.environ.get("RELSIEVE", ROOT / "target/release/relsieve"))
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Measured:
    """A finished process."""

    output: str
    status: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: Command) -> Measured:
    """Runs a command under GNU time, since a child of Python starts with Python's peak memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-q", "-o", report.name, "-f", "%U %S %M", *command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        seconds = time.perf_counter() - start
        user, system, kilobytes = map(float, report.read().split())
    return Measured(done.stdout, done.returncode, seconds, user + system, kilobytes / 1000)


def relsieve_to_file(arguments: Command, path: Path) -> None:
    """Saves what relsieve prints. The file appears only when it is whole."""
    partial = path.with_name(path.name + ".part")
    with partial.open("wb") as out:
        if subprocess.run([RELSIEVE, *arguments], stdout=out, check=False).returncode:
            sys.exit(f"relsieve could not write {path}")
    partial.replace(path)


def corpus(name: str = "xcsp") -> Path | None:
    """A folder of public files, if RELSIEVE_CORPUS is set."""
    folder = os.environ.get("RELSIEVE_CORPUS")
    return Path(folder) / name if folder else None
