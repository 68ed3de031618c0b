import os
import subprocess
import sys

from tests.support.play import DATA
from tests.support.processes import ROOT


def test_a_command_prints_accents_in_a_locale_that_has_none():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    command = [sys.executable, "-m", "casino", "score", DATA / "faults/accent-upper.csv", "--format=csv"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | locale, capture_output=True)
    assert "Étoile-1,R1" in done.stdout.decode(), done.stderr
