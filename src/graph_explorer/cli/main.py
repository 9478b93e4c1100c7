"""The `gx` program."""

import errno
import gc
import io
import json
import os
import pkgutil
import signal
import sys
from importlib import import_module

import typer

from graph_explorer.cli import commands
from graph_explorer.cli.help_groups import GroupedHelp
from graph_explorer.cli.terminal import printable
from graph_explorer.messages import rewritten
from graph_explorer.model.errors import GxError, InputError

INTERRUPTED = 130
_OBJECTS_AT_START = 300_000
_COMMON_MODULES = ("start", "graph", "edits", "runs")  # the most used commands are looked for first


def build_app(wanted: str | None = None) -> typer.Typer:
    """Given the name of a command, it loads as few others as it can, since loading all slows the start."""
    app = typer.Typer(
        name="gx",
        cls=GroupedHelp,
        help="A research workbench in which every collected fact opens the page or file it came from. Try `gx demo`.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    groups: list[typer.Typer] = []
    for name in dict.fromkeys([*_COMMON_MODULES, *names]):
        group: typer.Typer = import_module(f"{commands.__name__}.{name}").app
        if wanted and any(each.name == wanted for each in group.registered_commands):
            groups = [group]
            break
        groups.append(group)
    for group in groups:
        app.add_typer(group)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package's metadata
    _delay_first_gc()
    code = _run(sys.argv[1:])
    gc.freeze()  # everything is closed, so the interpreter need not search for cycles as it exits
    sys.exit(code)


def _delay_first_gc() -> None:
    """Imports make many objects and no garbage, so collecting during them wastes time."""
    usual = gc.get_threshold()

    def restore(*_: object) -> None:
        gc.set_threshold(*usual)
        gc.callbacks.remove(restore)

    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(restore)


def _run(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"graph_explorer {version('graph-explorer')}")
        return 0
    try:
        code = build_app(next(iter(arguments), None))(arguments, prog_name="gx", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return _fail(arguments, "Interrupted.", INTERRUPTED)
    except GxError as error:
        return _fail(arguments, str(error), 2 if isinstance(error, InputError) else 1)
    except UnicodeEncodeError:
        return _fail(arguments, "An argument is not valid text. Check the encoding of the terminal.", 2)
    except OSError as error:
        if _is_closed_pipe(error):  # as after `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        return _fail(arguments, f"{error.filename or 'A file'} could not be used: {error.strerror or error}.", 1)
    except typer.TyperException as error:
        if error.format_message().startswith("Usage:"):
            print(error.format_message(), file=sys.stderr)  # the help
            return 2
        return _fail(arguments, f"{error.format_message().rstrip('.')}. Add --help to see the usage.", 2)
    return code if isinstance(code, int) else 0


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument. That has other causes too, so the output is tried once more."""
    if error.errno == errno.EINVAL and error.filename is None:
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def _fail(arguments: list[str], message: str, code: int) -> int:
    print(f"gx: {printable(message)}", file=sys.stderr)
    if "--json" in arguments:
        from graph_explorer.operations.message_views import Refusal

        print(json.dumps(Refusal(error=rewritten(message, printable)).model_dump()))
    return code
