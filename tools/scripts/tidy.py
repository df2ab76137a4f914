#!/usr/bin/env python3
"""Runs clang-tidy on the named source files, and remembers by content what was clean.

Nearly all of clang-tidy's time goes into the system headers, so the files of a folder are joined
into one unit. A unit with findings is split until they are tied to single files: joining can then
never cause a finding of its own, such as two private helpers with one name.
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-16"
CLANG_OPENMP = "llvm-*/lib/clang/*/include/omp.h"
CONFIG = Path(".clang-tidy")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mdcbench-tidy"

Unit = list[Path]


def parser_flags(build: Path) -> list[str]:
    """The include folders and macros of all targets, so that files outside the build parse too."""
    flags: set[str] = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = iter(shlex.split(entry["command"]))
        for word in words:
            if word == "-isystem":
                flags.add(word + next(words))
            elif word.startswith(("-I", "-D")):
                flags.add(word)
    relative = (flag.replace(str(Path.cwd()), ".") for flag in flags - {"-DNDEBUG"})
    # A system has one Clang's omp.h at most, and any release's will do.
    openmp = (f"-idirafter{header.parent}" for header in Path("/usr/lib").glob(CLANG_OPENMP))
    return ["-std=c++20", "-fopenmp", *sorted(relative), *openmp]


def units_of(files: list[Path]) -> list[Unit]:
    """One unit per folder, largest first.

    A Highway kernel includes itself, and every fuzz target defines the same function, so those stand alone.
    """
    units: dict[Path, Unit] = defaultdict(list)
    for file in sorted(files):
        alone = "HWY_TARGET_INCLUDE" in file.read_text() or file.name.endswith("_fuzz.cpp")
        units[file if alone else file.parent].append(file)
    return sorted(units.values(), key=lambda unit: -sum(file.stat().st_size for file in unit))


class Linter:
    def __init__(self, flags: list[str]) -> None:
        self.flags = flags
        version = subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout
        self.settings = version + CONFIG.read_bytes() + " ".join(flags).encode()

    def findings(self, unit: Unit) -> str:
        """What clang-tidy has to say about the unit's files; empty if they are clean."""
        with tempfile.TemporaryDirectory() as folder:
            joined = Path(folder) / "joined.cpp"
            # Pasted rather than included, because some checks look at the main file alone.
            joined.write_text("\n".join(file.read_text() for file in unit))
            source = unit[0] if len(unit) == 1 else joined
            mark = CACHE / self.fingerprint(source)
            if mark.exists():
                return ""
            result = subprocess.run([TIDY, "--quiet", f"--config-file={CONFIG}", source, "--", *self.flags],
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if result.returncode == 0:
            mark.touch()
            return ""
        if len(unit) == 1:
            return result.stdout or f"{source}: {TIDY} ended with status {result.returncode}\n"
        half = len(unit) // 2
        found = self.findings(unit[:half]) + self.findings(unit[half:])
        if not found:
            mark.touch()
            print(f"note: the files of {unit[0].parent} clash when joined, which slows this check")
        return found

    def fingerprint(self, source: Path) -> str:
        """A hash of the settings, the source and every header that it includes."""
        digest = hashlib.sha256(self.settings + source.read_bytes())
        rule = subprocess.run(["g++", "-M", *self.flags, source], capture_output=True, text=True).stdout
        for header in shlex.split(rule.replace("\\\n", " "))[2:]:
            digest.update(Path(header).read_bytes())
        # Where the headers cannot be listed, the fingerprint must never match.
        return digest.hexdigest() if rule else os.urandom(32).hex()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="a configured build folder")
    parser.add_argument("files", type=Path, nargs="+", help=".cpp files, from the project's root")
    arguments = parser.parse_args()

    CACHE.mkdir(parents=True, exist_ok=True)
    linter = Linter(parser_flags(arguments.build))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = "".join(pool.map(linter.findings, units_of(arguments.files)))
    print(found or f"clang-tidy: {len(arguments.files)} files are clean")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
