"""Ending the app when nobody is there any more.

A closed terminal sends no SIGHUP to a process that it does not control, and Textual then reads its end for ever, at
full speed. Under `sasshi serve`, the app would outlive a server that is killed.
"""

import os
import select
import signal
import time
from threading import Thread

_SECONDS_BETWEEN_LOOKS = 0.5


def exit_on_hangup() -> None:
    if os.name == "posix":
        Thread(target=_watch, name="sasshi-hangup", daemon=True).start()


def _watch() -> None:
    if os.isatty(0):
        # macOS cannot poll a terminal. One that has hung up is no longer a terminal.
        while os.isatty(0):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    else:
        pipe = select.poll()
        pipe.register(0, select.POLLHUP)
        pipe.poll()
    # Every turn is saved already, and an orderly exit would wait on writing to what has gone.
    os._exit(128 + signal.SIGHUP)
