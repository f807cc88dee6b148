"""Driving the app with a model that knows the right marks, so that a test holds the screen and not the weights."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len
from textual import events

from simulator.dialogue.conversation import Conversation
from simulator.saving.journal import Header, Journal
from simulator.saving.saved_conversation import SavedConversation
from simulator.tui.app import SasshiApp
from simulator.tui.launch import Options

SMALL, LAPTOP, LARGE = (80, 24), (142, 36), (200, 51)
ALONE = "I will [[live alone|~floor_plan=1,~floor_area]]."
CAT = "I [[have a cat|~rental_conditions=pets]]."
WORK = "I [[work in Shinjuku|~commute]]."
HOMES = "[[Under 150k|!rent]]. {show: Show me homes.}"
YES = ("yes", "answer=yes")


@dataclass(frozen=True)
class Ready(Options):
    engine: Any = None

    def begin(self):
        if self.resume:
            return super().begin()
        return SavedConversation(Conversation(*self.engine, self.language or "en"), Journal(Header()), "neural")


async def until(pilot, condition):
    async with asyncio.timeout(60):
        while not condition():
            await pilot.pause(0.02)
    await settled(pilot)


async def settled(pilot):
    """The panels follow the reply by a frame, and may then be laid out anew."""
    for _ in range(2):
        await pilot.pause()
        painted = asyncio.Event()
        pilot.app.screen.call_after_refresh(painted.set)
        await asyncio.wait_for(painted.wait(), 60)
    await pilot.pause()


@asynccontextmanager
async def opened(*engine, size=LAPTOP, app=SasshiApp, **options):
    """`engine` is a model and listings; without them, the real ones are loaded."""
    running = app(Ready(engine=engine, **options) if engine else Options(**options))
    async with running.run_test(size=size, notifications=True) as pilot:
        await until(pilot, lambda: running.dialogue.sitting)
        yield pilot


def taught(app, turn):
    """The plain text of a turn that is written as in a corpus, perhaps with its extras."""
    model = app.dialogue.conversation.model
    marked, extras = (turn, "") if isinstance(turn, str) else turn
    return model.teach(marked, extras) if hasattr(model, "teach") else marked


async def enter(pilot, *turns):
    for turn in turns:
        pilot.app.post_message(events.Paste(taught(pilot.app, turn)))
        pilot.app.post_message(events.Key("enter", "\r"))
    await settled(pilot)


async def burst(pilot, *keys):
    """Keys that arrive together, with no frame between them."""
    for key in keys:
        pilot.app.post_message(events.Key("space" if key == " " else key, key if len(key) == 1 else None))
    await settled(pilot)


def strips(pilot):
    return pilot.app.screen._compositor.render_strips()


def screen(pilot, widget=None):
    """What is painted, or only where this widget lies."""
    x, y, width, height = widget.region if widget else pilot.app.size.region
    return "\n".join(strip.crop(x, x + width).text for strip in strips(pilot)[y : y + height])


def reads(pilot, words, widget=None):
    """Whether the words are there, however they are wrapped."""
    blanks = str.maketrans("", "", " \n│▌▁▂▃▄▅▆▇")
    return words.translate(blanks) in screen(pilot, widget).translate(blanks)


def underlined(pilot, widget):
    x, y, width, height = widget.region
    parts = (part for strip in strips(pilot)[y : y + height] for part in strip.crop(x, x + width))
    return "".join(part.text for part in parts if part.style and part.style.underline)


def spot(pilot, words, widget=None):
    """The cell at which the words begin."""
    left, top = widget.region.offset if widget else (0, 0)
    y, line = next((y, line) for y, line in enumerate(screen(pilot, widget).split("\n")) if words in line)
    return left + cell_len(line[: line.index(words)]), top + y


async def click(pilot, at, times=1):
    """As a terminal sends it. The pilot's own clicks go around the app, and all to the screen that was there first."""
    now = time.monotonic()
    for _ in range(times):
        for kind in (events.MouseDown, events.MouseUp):
            event = kind(None, *at, 0, 0, 1, False, False, False, *at)
            event.time = now
            pilot.app.post_message(event)
        await settled(pilot)
    pilot.app._click_chain_last_offset = None


def said(pilot):
    return [turn.customer for turn in pilot.app.dialogue.conversation.turns if turn.customer]
