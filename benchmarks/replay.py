"""How fast logs replay: `python benchmarks/replay.py`. Run it on a quiet machine.

Each measure runs in a fresh process. Throughput is over the bundled recordings, each utterance once, because a log
made by repeating them would be answered from caches. The long log is made that way, and measures opening and memory.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from simulator.paths import bundled

LONG_LOG = 100_000


def recordings(language: str) -> list[Path]:
    return sorted(bundled("asr_logs").glob(f"t*/*.{language}.jsonl"))


def peak_megabytes() -> str:
    if sys.platform == "win32":
        return "not measured"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"


def throughput(language: str, method: str) -> str:
    """Reading, selection, frames and resolution. Loading the dictionaries and grammars is not timed."""
    from simulator.speech.logs.opening import Options, open_logs

    settings = Options().settings("paper" if method == "paper" else "refined")
    first, *others = open_logs(recordings(language))
    list(first.steps(settings))
    for opened in others:
        opened.replayer(settings)
    wall, cpu = time.perf_counter(), time.process_time()
    count = sum(1 for opened in others for _ in opened.steps(settings))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return f"{count / wall:,.0f} utterances a second ({count / cpu:,.0f} by CPU time) over {count:,}"


def on_screen(log: str) -> str:
    from textual.app import App, ComposeResult

    from simulator.tui.replay.pane import ReplayPane

    class Host(App[None]):
        def compose(self) -> ComposeResult:
            yield pane

    async def watch() -> str:
        async with Host().run_test(size=(140, 38)) as pilot:
            while pane.cursor is None:
                await asyncio.sleep(0.005)
            shown = time.perf_counter() - start
            await pilot.pause()
            jump = time.perf_counter()
            pane.go_to(LONG_LOG - 1)
            jump = time.perf_counter() - jump
            while not (pane.survey and pane.survey.done):
                await asyncio.sleep(0.1)
            scored = time.perf_counter() - start
        return f"shown in {shown:.2f} s, its end in {jump * 1000:.0f} ms, scored in {scored:.0f} s; {peak_megabytes()}"

    start = time.perf_counter()
    pane = ReplayPane([Path(log)])
    return asyncio.run(watch())


def write_long_log(language: str, path: Path) -> None:
    files = [file.read_bytes().splitlines(keepends=True) for file in recordings(language)]
    care = [lines for lines in files if json.loads(lines[0])["grammars"] == "care"]
    with path.open("wb") as stream:
        stream.write(care[0][0])
        stream.writelines(islice(cycle(line for lines in care for line in lines[1:]), LONG_LOG))


def measure(label: str, *arguments: str) -> None:
    done = subprocess.run([sys.executable, __file__, *arguments], stdout=subprocess.PIPE, text=True, check=True)
    print(f"{label:<28}{done.stdout.strip()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the long log")
    parser.add_argument("--throughput", nargs=2, help=argparse.SUPPRESS)
    parser.add_argument("--on-screen", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.throughput or arguments.on_screen:
        print(on_screen(arguments.on_screen) if arguments.on_screen else throughput(*arguments.throughput))
        return
    for language in ("en", "ja"):
        for method in ("refined", "paper"):
            measure(f"{language}, {method}", "--throughput", language, method)
        if not arguments.quick:
            with tempfile.TemporaryDirectory() as folder:
                write_long_log(language, log := Path(folder) / "long.jsonl")
                measure(f"{language}, {LONG_LOG:,} utterances", "--on-screen", str(log))


if __name__ == "__main__":
    main()
