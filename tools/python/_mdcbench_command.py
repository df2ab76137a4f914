"""Starts the mdcbench command that lies in the package, without the time that importing that takes."""

import os
import signal
import sys


def main() -> None:
    os.environ.setdefault("MDCBENCH_PYTHON", sys.executable)
    if {"fetch", "--fetch"}.intersection(sys.argv):
        import ssl  # slow to import, and only a download needs it

        # A wheel's own libcurl does not know where this system keeps its root certificates.
        if certificates := ssl.get_default_verify_paths().cafile:
            os.environ["SSL_CERT_FILE"] = certificates
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    program = os.path.join(os.path.dirname(__file__), "mdcbench", "mdcbench")
    os.execv(program, [program, *sys.argv[1:]])
