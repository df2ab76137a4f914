"""Starts the mdcbench command that lies in the package, without the time that importing that takes."""

import os
import signal
import ssl
import sys
from pathlib import Path


def main() -> None:
    os.environ.setdefault("MDCBENCH_PYTHON", sys.executable)
    # A wheel's own libcurl does not know where this system keeps its root certificates.
    if certificates := ssl.get_default_verify_paths().cafile:
        os.environ["SSL_CERT_FILE"] = certificates
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    program = Path(__file__).with_name("mdcbench") / "mdcbench"
    os.execv(program, [str(program), *sys.argv[1:]])
