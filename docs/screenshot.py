"""Makes the README's picture from the real app: make pictures"""

import asyncio
import html
import os
import re
import tempfile
from pathlib import Path

from rich.cells import cell_len

from simulator.tui.app import SasshiApp
from simulator.tui.launch import Options

TURNS = [
    "I will live alone.",
    "Yes.",
    "I work in Shinjuku, and I have two cats.",
    "Yes.",
    "Under 110k. Show me what you have.",
    "Can I see the second one on Saturday?",
]


def widened(run: re.Match[str]) -> str:
    """Rich gives each character one cell, which squashes Japanese."""
    text = html.unescape(run[3])
    return f'textLength="{float(run[1]) * cell_len(text) / len(text):g}"{run[2]}{run[3]}'


async def picture() -> str:
    app = SasshiApp(Options())
    async with app.run_test(size=(142, 42)) as pilot:
        while app.dialogue.sitting is None:
            await pilot.pause(0.05)
        for text in TURNS:
            app.dialogue.say(text)
        await pilot.pause(1)
        # Without its web fonts, so that looking at the picture fetches nothing.
        svg = re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)
        return re.sub(r'textLength="([\d.]+)"([^>]*>)([^<]+)', widened, svg)


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    os.environ["SASSHI_HOME"] = folder
    Path(__file__).with_suffix(".svg").write_text(asyncio.run(picture()), encoding="utf-8")
