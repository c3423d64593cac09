"""Run R's WGCNA. As a script, record its answers on generated data for the tests."""

import json
import string
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.networks import expression


def run_r(X: Any, *arguments: str) -> tuple[pd.DataFrame, float]:
    """R's labels, and the seconds that its pipeline took without reading or writing."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(f"{folder}/in.csv", X, delimiter=",")
        script = Path(__file__).with_name("wgcna.R")
        command = ["Rscript", str(script), f"{folder}/in.csv", f"{folder}/out.tsv", *arguments]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return pd.read_csv(f"{folder}/out.tsv", sep="\t"), float(printed.split()[-1])


def _case(shape: list[int], signed: bool) -> dict[str, Any]:
    labels, _ = run_r(expression(*shape), "cuts", *["signed"] * signed)
    letters = {name: "".join(string.ascii_letters[i] for i in labels[name]) for name in labels}
    return {
        "expression": shape,
        "options": {"signed": True, "power": 12} if signed else {},
        "merged": letters.pop("merged"),
        "cuts": {name.removeprefix("X"): value for name, value in letters.items()},
    }


if __name__ == "__main__":
    cases = [
        _case([500, 30, 6, 11], False),
        _case([800, 12, 14, 12], False),
        _case([700, 20, 9, 13], True),
    ]
    print(json.dumps(cases, indent=1))
