"""Time the service and glosslink-naisc, and print a Markdown table: service.py FOLDER

FOLDER holds wordnet.tsv and gcide.tsv. CPU seconds are those of the server and its workers, which
Linux tells; the clients and the dictionary endpoint run here, on the same cores.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import renderings
from endpoint import Endpoint
from speed import EXAMPLES, GLOSSLINK

FETCHED = 20_000  # entries
CLIENTS = 50


def cpu_seconds(pid):
    children = (task.read_text().split() for task in Path(f"/proc/{pid}/task").glob("*/children"))
    ticks = map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15])
    below = sum(cpu_seconds(child) for found in children for child in found)
    return sum(ticks) / os.sysconf("SC_CLK_TCK") + below


@contextmanager
def timed(name, cpu):
    start, used = time.perf_counter(), cpu()
    yield
    print(f"| {name} | {time.perf_counter() - start:.2f} | {cpu() - used:.2f} |", flush=True)


def children_cpu():
    return os.times().children_user + os.times().children_system


def job(client, source, target, **more):
    body = {"source": {"id": source, **more}, "target": {"id": target}}
    id = client.post("submit", json=body).raise_for_status().text
    pause = 0.01
    while client.post("status", content=id).json()["state"] == "PROCESSING":
        time.sleep(pause := min(pause * 1.2, 0.2))
    return client.post("result", content=id).raise_for_status().content


def service(pair, folder):
    for file in (*pair, *EXAMPLES):
        (folder / file.name).symlink_to(file.resolve())
    entries = [*islice(renderings.Entries(renderings.read_pair_table(pair[0])), FETCHED)]
    with Endpoint({"part": entries}) as endpoint:
        command = [*GLOSSLINK, "serve", folder, "--port", "0", "--allow", endpoint.host]
        server = subprocess.Popen([*command, "--workers", "1"], stdout=subprocess.PIPE, text=True)
        try:
            url = server.stdout.readline().split()[-1]
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                jobs(client, endpoint, lambda: cpu_seconds(server.pid))
        finally:
            server.terminate()
            server.wait()


def jobs(client, endpoint, cpu):
    job(client, "pocket", "harbour")
    with timed("Service: the two example dictionaries", cpu):
        job(client, "harbour", "pocket")
    with timed("Service: WordNet against GCIDE", cpu):
        result = job(client, "wordnet", "gcide")
    names = [links["source_entry"] for links in json.loads(result)[::100][:CLIENTS]]
    with timed("Service: one entry of that pair, after it", cpu):
        job(client, "wordnet", "gcide", entries=names[:1])
    many = timed(f"Service: the same for {CLIENTS} clients at once, in all", cpu)
    with many, ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(lambda name: job(client, "wordnet", "gcide", entries=[name]), names))
    for format in ("json", "ontolex", "tei"):
        endpoint.formats = [format]
        with timed(f"Service: {FETCHED:,} entries fetched as `{format}`, against GCIDE", cpu):
            job(client, "part", "gcide", endpoint=endpoint.url)


def commands(pair, folder):
    triples = [folder / f"{table.stem}.nt" for table in pair]
    for table, path in zip(pair, triples, strict=True):
        renderings.RENDERINGS["nt"](renderings.Entries(renderings.read_pair_table(table)), path)
    naisc = [Path(sys.executable).with_name("glosslink-naisc"), "-c", "configs/auto.json"]
    runs = {
        "`glosslink link`: WordNet against GCIDE": [*GLOSSLINK, "link", *pair],
        "`glosslink-naisc`: the same as N-Triples": [
            *naisc,
            *triples,
        ],
        "`glosslink-naisc`: the examples": [*naisc, *EXAMPLES],
    }
    for name, command in runs.items():
        with timed(name, children_cpu):
            subprocess.run(command, capture_output=True, check=True)


if __name__ == "__main__":
    tables = [Path(sys.argv[1], name) for name in ("wordnet.tsv", "gcide.tsv")]
    print("| Run | Seconds | CPU seconds |\n|---|--:|--:|")
    for part in (service, commands):
        with TemporaryDirectory() as scratch:
            part(tables, Path(scratch))
