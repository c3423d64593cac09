"""A graph larger than any one Dask worker's memory limit."""

import logging
import tempfile
from collections.abc import Iterator

import dask.dataframe as dd
import pandas as pd
import scipy.sparse as sp
from distributed import Client
from sklearn.metrics import adjusted_mutual_info_score as ami

import nx_spectral_comm as nsc
from benchmarks.measure import markdown, measure, timed
from benchmarks.networks import planted
from nx_spectral_comm.adapters.dask import from_edges

WORKERS, LIMIT_MB = 4, 900


def run() -> Iterator[str]:
    A, truth = planted(400_000, 5, 200, 0.5)
    megabytes, local = (
        (A.data.nbytes + A.indices.nbytes) / 1e6,
        measure(lambda: nsc.bethe_hessian(A, 5).labels),
    )
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, A.shape[0], 10_000):
            rows, columns = sp.triu(A[start : start + 10_000], start).nonzero()
            pd.DataFrame({"source": rows + start, "target": columns}).to_parquet(
                f"{folder}/{start}.parquet"
            )
        options = {
            "host": "127.0.0.1",
            "dashboard_address": "127.0.0.1:0",
            "silence_logs": logging.ERROR,
        }
        with Client(
            n_workers=WORKERS, threads_per_worker=1, memory_limit=f"{LIMIT_MB}MB", **options
        ):
            loaded = timed(lambda: from_edges(dd.read_parquet(folder)))
            spread = measure(lambda: nsc.bethe_hessian(loaded.result, 5).labels)
    yield (
        f"`bethe_hessian` with k = 5 on {A.nnz // 2:,} edges, whose adjacency takes "
        f"{megabytes:.0f} MB. "
        f"There are {WORKERS} workers on this one machine, each limited to {LIMIT_MB} MB. Loading "
        f"from Parquet took {loaded.seconds:.0f} s. The two results have an AMI of "
        f"{ami(local.result, spread.result):.4f}."
    )
    yield markdown(
        {
            "where": where,
            "s": run.seconds,
            "MiB in this process": run.mebibytes,
            "AMI": ami(truth, run.result),
        }
        for where, run in {"one process": local, "Dask": spread}.items()
    )
