"""`python -m casino.launcher.child MODULE …` runs gunicorn or Celery, importing nothing from the working folder.

Both put that folder first on Python's path, so whoever could leave a file there could run it as the casino. They
cannot be started in another, as a setting may name a file by a relative path.
"""

import gc
import os
import runpy
import sys


class WorkingFolder:
    """A finder for that one entry of the path, which finds nothing."""

    def __init__(self, entry: str) -> None:
        if os.path.realpath(entry) != os.getcwd():
            raise ImportError

    def find_spec(self, fullname: str, target: object = None) -> None:
        return None


if __name__ == "__main__":
    if os.getcwd() not in map(os.path.realpath, sys.path):  # it may be the checkout itself
        sys.path_hooks.insert(0, WorkingFolder)
    gc.set_threshold(20_000)  # the default would walk all that is imported, over and over, as it is imported
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
