"""`sasshi serve`: the app in a browser."""

import argparse
from pathlib import Path

from simulator.cli.options import add_engine_options, engine_options
from simulator.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="open on the guided tour")
    add_engine_options(parser)
    parser.add_argument("--host", default="127.0.0.1", help="any but loopback lets others in, by a secret link")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument(
        "--log", type=Path, action="append", default=[], help="offer this log on the Replay tab; may be repeated"
    )


def run(arguments: argparse.Namespace) -> int:
    from simulator.listings.demo.cache import demo_path
    from simulator.speech.logs import opening
    from simulator.tui.launch import Options
    from simulator.tui.serving import GuardedServer, is_loopback

    if not 0 < arguments.port < 2**16:
        raise UserError(f"--port {arguments.port}: give a number from 1 to 65535.")
    options = engine_options(arguments)
    # So that a wrong option is refused here, and not in the browser.
    Options(**options).begin()
    if arguments.log:
        opening.open_logs(arguments.log, opening.Options())
    if not is_loopback(arguments.host):
        # Each visitor's data folder would otherwise get a copy of its own.
        options["listings"] = options["listings"] or demo_path()
    passed_on = [f"--{name}={value}" for name, value in options.items() if value]
    try:
        GuardedServer(["demo"] * arguments.demo + passed_on, arguments.host, arguments.port, arguments.log).serve()
    except OSError as error:
        raise UserError(
            f"Cannot listen on {arguments.host}:{arguments.port} ({error.strerror}). Try another --port."
        ) from error
    return 0
