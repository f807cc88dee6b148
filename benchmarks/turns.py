"""What a whole turn costs, early and late in one very long conversation that is saved as it goes.

usage: python benchmarks/turns.py [--turns N] [--model NAME] [--listings DB]

Needs a quiet machine. The turns are the same 100 held-out ones over and over, so early and late can be compared.
"""

import argparse
import os
import random
import resource
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from simulator.paths import bundled
from simulator.saving.saved_conversation import begin_sitting
from simulator.understanding.corpus import parse_line

CYCLE = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=5000)
    parser.add_argument("--model")
    parser.add_argument("--listings", type=Path)
    arguments = parser.parse_args()

    lines = [
        line
        for path in sorted(bundled("corpus").glob("*/[bds]*ing-05.tsv"))
        for line in path.read_text("utf-8").splitlines()
    ]
    texts = [parse_line(line).chunk.customer for line in random.Random(0).sample(lines, CYCLE)]
    # Without these the conditions would pile up until nothing matched, which no real conversation does.
    texts[::10], texts[1::10] = ["start over"] * 10, ["show me homes"] * 10
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SASSHI_HOME"] = folder
        sitting, spent = begin_sitting(model=arguments.model, listings=arguments.listings), []
        print(f"{'turns':>14}{'median ms':>11}{'95th ms':>9}{'peak MB':>9}")
        for number in range(1, arguments.turns + 1):
            began = time.perf_counter()
            sitting.conversation.say(texts[(number - 1) % CYCLE])
            sitting.save()
            spent.append(1000 * (time.perf_counter() - began))
            if number in (CYCLE, 2 * CYCLE, 10 * CYCLE, arguments.turns):
                last, peak = spent[-CYCLE:], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                print(
                    f"{f'{number - CYCLE + 1:,}–{number:,}':>14}{median(last):>11.1f}{quantiles(last, n=20)[-1]:>9.1f}{peak:>9.0f}"
                )


if __name__ == "__main__":
    main()
