"""How soon the app, the command line and the Python API answer.

The app runs in a real pseudo-terminal, so this needs Linux or macOS. `--peer` names another terminal app to start
beside it, such as posting.
"""

import argparse
import fcntl
import os
import pty
import re
import select
import shlex
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

SASSHI = [str(Path(sys.executable).with_name("sasshi"))]
EMPTY_APP = "from textual.app import App; from textual.widgets import Label\nclass A(App):\n def compose(s): yield Label('empty')\nA().run()"
#: Painted only once an app has laid out its widgets.
CORNERS = tuple(corner.encode() for corner in ("╭", "┌", "▔", "▊", "empty"))


class Terminal:
    def __init__(self, command: Sequence[str]) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 140, 0, 0))
        self.started = time.perf_counter()
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment, start_new_session=True
        )
        os.close(slave)

    def type(self, text: str) -> float:
        os.write(self._master, text.encode())
        return time.perf_counter()

    def wait_for(self, *marks: bytes) -> float:
        """The time at which one of the marks was painted."""
        seen = b""
        while not any(mark in seen for mark in marks):
            if not select.select([self._master], [], [], 20)[0]:
                raise TimeoutError(f"none of {marks} was painted")
            seen = seen[-64:] + os.read(self._master, 1 << 16)
        return time.perf_counter()

    def settle(self, quiet: float) -> float | None:
        """The time of the last output before a pause of this length."""
        last = None
        while select.select([self._master], [], [], quiet)[0]:
            os.read(self._master, 1 << 16)
            last = time.perf_counter()
        return last

    def memory(self) -> str:
        """On Linux, also the part that is no mapped file, such as a library or MeCab's dictionary."""
        resident = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)]))
        status = Path(f"/proc/{self.process.pid}/status")
        own = re.search(r"RssAnon:\s+(\d+)", status.read_text()) if status.exists() else None
        return f"{resident / 1024:.0f} MB resident" + (f", {int(own[1]) / 1024:.0f} MB of it anonymous" if own else "")


@contextmanager
def terminal(command: Sequence[str]) -> Iterator[Terminal]:
    opened = Terminal(command)
    try:
        yield opened
    finally:
        opened.process.kill()
        opened.process.wait()


def first_frame(command: Sequence[str]) -> float:
    with terminal(command) as app:
        return app.wait_for(*CORNERS) - app.started


def first_answer() -> float:
    """The customer types at the first frame, before the model has loaded."""
    with terminal(SASSHI) as app:
        app.wait_for(*CORNERS)
        app.type("I will live alone.\r")
        return app.wait_for(b"bedroom") - app.started


def whole_command(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([*SASSHI, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def customers_words(dialogues: int) -> list[list[str]]:
    """What simulated customers say, which is in no training corpus."""
    from simulator import api

    return [list(outcome.lines[1::2]) for outcome in api.simulate(dialogues=dialogues, seed=99)]


def painted_replies(dialogues: list[list[str]], turns: int) -> None:
    """A reply is painted once the frame that holds it is written. The panels and the map follow in another frame."""
    texts = islice(cycle(text for lines in dialogues for text in [*lines, "start over"]), turns)
    painted, still = [], []
    with terminal(SASSHI) as app:
        app.wait_for(b"Agent")
        for number, text in enumerate(texts, 1):
            app.type(f"\x1b[200~{text}\x1b[201~")
            app.settle(0.16)
            entered = app.type("\r")
            begun = app.wait_for(b"Agent", "担当者".encode())
            written = app.settle(0.002) or begun
            painted.append(written - entered)
            still.append((app.settle(0.06) or written) - entered)
            if number in (50, turns):
                print(f"{f'memory of the app at turn {number}':<44}{app.memory()}")
    spread("Enter to the painted reply", painted)
    spread(f"the same, turns {turns - 99} to {turns}", painted[-100:])
    spread("Enter to a still screen", still)


def turns_by_api(dialogues: list[list[str]], listings: Path | None) -> list[float]:
    from simulator import api

    seconds = []
    for lines in dialogues:
        conversation = api.converse(listings=listings)
        for text in lines:
            started = time.perf_counter()
            conversation.say(text)
            seconds.append(time.perf_counter() - started)
    return seconds


def turns_by_chat(dialogues: list[list[str]]) -> list[float]:
    seconds = []
    with subprocess.Popen(
        [*SASSHI, "chat", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1, encoding="utf-8"
    ) as chat:
        assert chat.stdin and chat.stdout
        chat.stdout.readline()
        for text in (text for lines in dialogues for text in [*lines, "start over"]):
            started = time.perf_counter()
            print(text, file=chat.stdin)
            chat.stdout.readline()
            seconds.append(time.perf_counter() - started)
    return seconds


def spread(name: str, seconds: Sequence[float]) -> None:
    print(
        f"{name:<44}median {median(seconds) * 1000:5.1f} ms, p95 {quantiles(seconds, n=20)[-1] * 1000:5.1f} ms, {len(seconds)} turns"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="a command that opens another terminal app")
    parser.add_argument("--listings", type=Path, help="also time the API's turns on this database")
    parser.add_argument("--launches", type=int, default=7)
    parser.add_argument("--turns", type=int, default=550)
    arguments = parser.parse_args()
    dialogues = customers_words(48)

    launches = {
        "first frame, sasshi": lambda: first_frame(SASSHI),
        "first frame, an empty Textual app": lambda: first_frame([sys.executable, "-c", EMPTY_APP]),
        **({"first frame, the peer": lambda: first_frame(shlex.split(arguments.peer))} if arguments.peer else {}),
        "launch to the first answer": first_answer,
        "sasshi --help": lambda: whole_command("--help"),
        "sasshi interpret TEXT --json": lambda: whole_command("interpret", "I will live alone.", "--json"),
    }
    rounds = [[launch() for launch in launches.values()] for _ in range(arguments.launches)]
    for name, seconds in zip(launches, zip(*rounds, strict=True), strict=True):
        print(f"{name:<44}median {median(seconds):.3f} s")

    spread("a whole turn, API", turns_by_api(dialogues, None))
    if arguments.listings:
        spread(f"a whole turn, API, {arguments.listings.name}", turns_by_api(dialogues, arguments.listings))
    spread("a whole turn, sasshi chat --json", turns_by_chat(dialogues))
    painted_replies(dialogues, arguments.turns)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SASSHI_HOME"] = folder
        main()
