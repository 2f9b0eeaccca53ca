"""The command that serves the ELEXIS linking API."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from glosslink.cli import terminal
from glosslink.cli.options import Config, Model

app = Typer()


@app.command()
def serve(
    folder: Annotated[
        Path,
        Argument(metavar="FOLDER", help="Dictionaries. A file's name, less its ending, is its id."),
    ],
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Listen here. Any but loopback needs --key.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 is any free port.")] = 8471,
    key: Annotated[
        str | None,
        Option(metavar="TEXT", envvar="GLOSSLINK_KEY", help="What clients must send as X-API-KEY."),
    ] = None,
    allow: Annotated[
        list[str] | None,
        Option(
            metavar="HOST[:PORT]", help="Fetch dictionaries from this host. Default: from none."
        ),
    ] = None,
    jobs: Annotated[
        Path | None, Option(metavar="FILE", help="The queue. Default: .glosslink-jobs in FOLDER.")
    ] = None,
    workers: Annotated[int, Option(metavar="N", min=1, max=64, help="Jobs run at once.")] = 2,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", min=0.1, max=10**6, help="A job that runs longer fails.")
    ] = 3600,
    model: Model = None,
    config: Config = None,
) -> None:
    """Serve the ELEXIS linking API, in Naisc's place."""
    from glosslink.formats.files import check_ending
    from glosslink.models.config import Changes
    from glosslink.servers.elexis import server
    from glosslink.servers.elexis.hosts import Hosts
    from glosslink.servers.elexis.workers import Setup

    if jobs and not jobs.exists():
        check_ending(jobs, "sqlite", or_unknown=True)
    with terminal.progress():
        changes = Changes.read(config)
    setup = Setup(folder.resolve(), model, changes, Hosts(allow or ()), time_limit)
    # A service manager's request to stop acts like Ctrl+C, so that the server ends in order.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.serve(setup, jobs, host, port, key, workers)
