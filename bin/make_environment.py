"""Make or refresh a virtual environment: `make_environment.py FOLDER REQUIREMENTS`."""

import fcntl
import subprocess
import sys
from pathlib import Path


def main(folder: Path, requirements: Path) -> None:
    wanted, stamp, python = requirements.read_bytes(), folder / "requirements.txt", folder / "bin/python"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # another command may be doing this very thing
        whole = python.exists() and stamp.exists()
        if whole and stamp.read_bytes() == wanted:
            return
        print("Installing Pitbook's packages. This takes about a minute, once.", file=sys.stderr)
        # The stamp is written last, so an install that was cut short starts again from nothing.
        stamp.unlink(missing_ok=True)
        if not whole and subprocess.call([sys.executable, "-m", "venv", "--clear", folder], stdout=sys.stderr):
            sys.exit("Python could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")
        install = [python, "-m", "pip", "install", "--disable-pip-version-check", "-qq", "-r", requirements]
        if subprocess.call(install, stdout=sys.stderr):
            sys.exit("The packages could not be installed: pip gives the cause above.")
        stamp.write_bytes(wanted)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
