#!/usr/bin/env python3
"""Runs clang-tidy on the named source files, and remembers by content what was clean.

Most of clang-tidy's time goes into parsing system headers, so neighbouring files are joined into one
unit, unless they define the same name. A unit that still does not compile is split.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
CLANG_OPENMP = "llvm-*/lib/clang/*/include/omp.h"
CONFIG = Path(".clang-tidy")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mdcbench-tidy"

UNIT_BYTES = 300_000
# A name that a line at the left margin defines, other than a member or a test.
DEFINITION = re.compile(r"(?m)^(?:(?:struct|class|enum class|enum|using) (\w+)(?= [:={f]|;)"
                        r"|(?!namespace|TEST|INSTANTIATE|template)[\w\[][^(={\n]*?(\w+) ?[(={])")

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


def names_in(text: str) -> set[str]:
    """Of qualified names, only the one that every fuzz target defines."""
    return {found[1] or found[2] for found in DEFINITION.finditer(text)
            if found[1] or not text[:found.start(2)].endswith("::") or found[2] == "fuzz_one"}


def units_of(files: list[Path]) -> list[Unit]:
    """Each file joins the first unit that has room and none of its names. Largest first."""
    units: list[tuple[Unit, set[str]]] = []
    alone = [file for file in files if "HWY_TARGET_INCLUDE" in file.read_text()]  # these include themselves
    for file in sorted(set(files) - set(alone)):
        names = names_in(file.read_text())
        is_program = bool(names & {"main", "fuzz_one"})  # each would else need a unit of its own
        for unit, taken in units:
            if not names & taken and (is_program or size_of(unit) < UNIT_BYTES):
                unit.append(file)
                taken |= names
                break
        else:
            units.append(([file], names))
    return sorted([unit for unit, _ in units] + [[file] for file in alone], key=size_of, reverse=True)


def size_of(unit: Unit) -> int:
    return sum(file.stat().st_size for file in unit)


def place_in(unit: Unit, line: int) -> str:
    """Where a line of the joined text comes from."""
    for file in unit:
        length = file.read_text().count("\n") + 1
        if line <= length:
            break
        line -= length
    return f"{file}:{line}"


class Linter:
    def __init__(self, flags: list[str]) -> None:
        self.flags = flags
        version = subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout
        self.settings = version + CONFIG.read_bytes() + " ".join(flags).encode()

    def is_clean(self, unit: Unit) -> bool:
        """Prints what clang-tidy has to say about the unit's files."""
        with tempfile.TemporaryDirectory() as folder:
            joined = Path(folder) / "joined.cpp"
            # Pasted rather than included, because some checks look at the main file alone.
            joined.write_text("\n".join(file.read_text() for file in unit))
            source = unit[0] if len(unit) == 1 else joined
            mark = CACHE / self.fingerprint(source)
            if mark.exists():
                return True
            result = subprocess.run([TIDY, "--quiet", f"--config-file={CONFIG}", source, "--", *self.flags],
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if result.returncode == 0:
            mark.touch()
            return True
        found = re.sub(r"\S*joined\.cpp:(\d+)", lambda at: place_in(unit, int(at[1])), result.stdout)
        if len(unit) == 1 or "[clang-diagnostic-error]" not in found:
            print(found or f"{unit[0]}: {TIDY} ended with status {result.returncode}", flush=True)
            return False
        clash = next(line for line in found.splitlines() if "[clang-diagnostic-error]" in line)
        print(f"note: splitting a unit, which slows this check, because of {clash}", flush=True)
        half = len(unit) // 2
        clean = all([self.is_clean(unit[:half]), self.is_clean(unit[half:])])
        if clean:
            mark.touch()
        return clean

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
        clean = all(list(pool.map(linter.is_clean, units_of(arguments.files))))
    print(f"clang-tidy: {len(arguments.files)} files {'are clean' if clean else 'are not all clean'}")
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
