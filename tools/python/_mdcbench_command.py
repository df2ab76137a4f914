"""Starts the mdcbench command that lies in the package, without the time that importing that takes."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    os.environ.setdefault("MDCBENCH_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    program = Path(__file__).with_name("mdcbench") / "mdcbench"
    os.execv(program, [str(program), *sys.argv[1:]])
