"""The script that pip installs as the command, here in front of a stand-in for the program."""

import os
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

STAND_IN = """#!/bin/sh
printf '%s\\n' "$MDCBENCH_PYTHON" "$SSL_CERT_FILE" "$@"
exit 3
"""


@pytest.mark.parametrize("words", [["data", "fetch"], ["run", "a b.json", "--fetch"], ["run", "a.json"]])
def test_the_program_gets_the_arguments_this_python_and_certificates_for_a_download(words, monkeypatch):
    shutil.copy(ROOT / "tools/python/_mdcbench_command.py", "launcher.py")
    os.mkdir("mdcbench")
    Path("mdcbench/mdcbench").write_text(STAND_IN)
    os.chmod("mdcbench/mdcbench", 0o755)
    monkeypatch.delenv("MDCBENCH_PYTHON")
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    certificates = ssl.get_default_verify_paths().cafile if "fetch" in words[-1] else None

    start = [sys.executable, "-c", "import launcher; launcher.main()"]
    done = subprocess.run([*start, *words], capture_output=True, text=True)
    assert done.stdout.splitlines() == [sys.executable, certificates or "", *words]
    assert done.returncode == 3
