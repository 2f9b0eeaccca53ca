"""glosslink as a part of another program."""

import os
import subprocess
import sys
from graphlib import TopologicalSorter

import grimp

# What a host may have set. Threads that allocate at once show how many arenas glibc may make.
HOST = """
import csv, ctypes, gc, logging, os, signal, sys, threading
import numpy, polars, threadpoolctl

def state():
    pools = threadpoolctl.threadpool_info()
    blas = [pool["num_threads"] for pool in pools if "numpy" in pool["filepath"]]
    signals = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    return csv.field_size_limit(), gc.get_threshold(), blas, signals, [*logging.root.handlers]

before = state()
import glosslink
glosslink.link("harbour.csv", "pocket.ttl").write("links.csv")
assert state() == before

together = threading.Barrier(3)
threads = [threading.Thread(target=lambda: (bytearray(10_000), together.wait())) for _ in range(3)]
for step in ("start", "join"):
    for thread in threads:
        getattr(thread, step)()
ctypes.CDLL(None).malloc_stats()
"""


def test_linking_leaves_the_host_alone(folder):
    env = os.environ | {"MALLOC_ARENA_MAX": "4", "OMP_NUM_THREADS": "2"}
    run = subprocess.run([sys.executable, "-c", HOST], env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stderr.count("Arena ") == 4


def test_no_module_imports_one_that_leads_back_to_it():
    graph = grimp.build_graph("glosslink", cache_dir=None, exclude_type_checking_imports=True)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    TopologicalSorter(imports).prepare()  # which raises an error that names the ring
