"""Run a script unchanged, with the backend first and ``install(replace=True)`` in force."""

import argparse
import os
import runpy
import sys
from pathlib import Path

from nx_spectral_comm.adapters.backend.info import METHOD_VARIABLE
from nx_spectral_comm.plugins import install, registered_methods


def main() -> None:
    parser = argparse.ArgumentParser("python -m nx_spectral_comm", description=__doc__)
    parser.add_argument("--method", help="run this method in NetworkX's *_communities calls")
    parser.add_argument("script", type=Path)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="passed on to the script")
    options = parser.parse_args()
    if not options.script.exists():
        parser.error(f"there is no file {str(options.script)!r}")
    # The environment reaches NetworkX whenever it is imported, in child processes too.
    for variable in "NETWORKX_BACKEND_PRIORITY", "NETWORKX_BACKEND_PRIORITY_ALGOS":
        if variable in os.environ or not variable.endswith("ALGOS"):
            os.environ[variable] = f"spectral_comm,{os.environ.get(variable, '')}".rstrip(",")
    if options.method is not None:
        os.environ[METHOD_VARIABLE] = options.method
        if options.method not in registered_methods():
            parser.error(f"unknown method; choose from {', '.join(sorted(registered_methods()))}")
    install(replace=True)
    sys.argv = sys.argv[-1 - len(options.arguments) :]
    sys.path[0] = str(options.script.resolve().parent)
    runpy.run_path(str(options.script), run_name="__main__")


if __name__ == "__main__":
    main()
