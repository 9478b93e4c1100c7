"""The command that makes this machine a cluster's worker."""

from typing import Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import notify

app = typer.Typer()


@command(app, "worker")
def worker(
    cli: Invocation,
    address: Annotated[str, typer.Argument(help="The address of a `dask scheduler`, such as tcp://127.0.0.1:8786.")],
    concurrency: Annotated[int | None, typer.Option(min=1, max=256, metavar="N", help="Tasks at one time.")] = None,
) -> None:
    """Do tasks for `gx run --cluster`, with a warm browser."""
    import asyncio

    from graph_explorer.home.folder import Home
    from graph_explorer.runs.cluster.address import checked_address

    address, home = checked_address(address), Home()
    from graph_explorer.runs.cluster.worker import serve

    asyncio.run(serve(home, address, concurrency or home.settings.concurrency, notify))
