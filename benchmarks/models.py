"""How fast each model loads and reads, beside the neural model's encoder run through transformers and torch.

usage: python benchmarks/models.py [--neural PATH] [--chunks N] [--loads N]

Needs the `train` extra and a quiet machine. Times are wall-clock.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import torch
from transformers import AutoModel, AutoTokenizer

from simulator.listings.database import read_market
from simulator.training.corpus.loading import load_split
from simulator.training.neural.network import RECIPES
from simulator.understanding.interpreter import Interpreter
from simulator.understanding.models.loading import load_model
from simulator.understanding.tagging import Chunk

ENCODER = RECIPES["large"].name
ROUNDS = 10
# Each is run in a new process, and timed from before its imports to its first answer in each language.
LOAD_OURS = """
from simulator.understanding.models.loading import load_model
from simulator.understanding.tagging import Chunk
model = load_model(sys.argv[1])
for text in ("I will live alone.", "一人暮らしの予定です"):
    model.tag(Chunk("", text))
"""
LOAD_TRANSFORMERS = """
import torch
from transformers import AutoModel, AutoTokenizer
tokenizer, encoder = AutoTokenizer.from_pretrained(sys.argv[1]), AutoModel.from_pretrained(sys.argv[1])
for text in ("I will live alone.", "一人暮らしの予定です"):
    with torch.inference_mode():
        encoder(**tokenizer(text, return_tensors="pt"))
"""


def loading_seconds(script: str, name: str, times: int) -> float:
    timed = f"import sys, time\nbegan = time.perf_counter(){script}print(time.perf_counter() - began)"
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    runs = [
        subprocess.run([sys.executable, "-c", timed, name], capture_output=True, check=True, env=offline)
        for _ in range(times)
    ]
    return median(float(run.stdout) for run in runs)


def transformers_reader() -> Callable[[Chunk], object]:
    """The bare encoder. It is spared the heads, the decoding and the values, which the others pay for."""
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    encoder = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False).eval()

    @torch.inference_mode()
    def read(chunk: Chunk) -> object:
        return encoder(**tokenizer(chunk.agent, chunk.customer, return_tensors="pt"))

    return read


def reading_seconds(
    readers: dict[str, tuple[Callable[[Chunk], object], int]], warm_up: list[Chunk], chunks: list[Chunk]
) -> dict[str, float]:
    """Seconds a chunk, one chunk at a time. The readers take turns, so that they all meet the same machine."""
    spent = dict.fromkeys(readers, 0.0)
    for number, share in enumerate([warm_up, *(chunks[first::ROUNDS] for first in range(ROUNDS))]):
        for name, (read, threads) in readers.items():
            torch.set_num_threads(threads)
            began = time.perf_counter()
            for chunk in share:
                read(chunk)
            spent[name] += time.perf_counter() - began if number else 0
    return {name: seconds / len(chunks) for name, seconds in spent.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--neural", default="neural", metavar="PATH", help="a neural model other than the bundled one")
    parser.add_argument("--chunks", type=int, default=1000, help="how many held-out chunks each model reads")
    parser.add_argument("--loads", type=int, default=3, help="how many times each is loaded; the median counts")
    arguments = parser.parse_args()

    split, rng = load_split(), random.Random(0)
    chunks = [example.chunk for example in rng.sample(split.test, min(arguments.chunks, len(split.test)))]
    warm_up = [example.chunk for example in rng.sample(split.train, len(chunks) // 4)]
    models, market = {"svm": "svm", "rcnn": "rcnn", "neural": arguments.neural}, read_market(None)
    readers = {kind: (Interpreter(load_model(name), market).read, 1) for kind, name in models.items()}
    baseline = transformers_reader()
    peers = {f"transformers, {n} thread(s)": (baseline, n) for n in sorted({1, torch.get_num_threads()})}
    reading = reading_seconds(readers | peers, warm_up, chunks)
    loading = {kind: loading_seconds(LOAD_OURS, name, arguments.loads) for kind, name in models.items()}
    peer_loading = loading_seconds(LOAD_TRANSFORMERS, ENCODER, arguments.loads)

    print(f"{len(chunks):,} held-out chunks. sasshi's models run through the whole interpreter, neural on two threads.")
    print(f"{'':28}{'chunks/s':>10}{'ms/chunk':>10}{'loading s':>11}")
    for name, seconds in reading.items():
        print(f"{name:28}{1 / seconds:>10,.0f}{1000 * seconds:>10.2f}{loading.get(name, peer_loading):>11.2f}")
    for name in peers:
        faster, sooner = reading[name] / reading["neural"], peer_loading / loading["neural"]
        print(f"neural against {name}: a chunk {faster:.1f}× as fast, loading {sooner:.1f}× as fast")


if __name__ == "__main__":
    main()
