"""The app in a browser. On loopback it runs as the user. Beyond it, each visitor has a data folder of their own."""

import asyncio
import hashlib
import ipaddress
import secrets
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.app_service import AppService
from textual_serve.server import Server, to_int

from simulator.paths import bundled, data_folder, private_folder
from simulator.tui.visit import VARIABLE, Visit

_KEY_COOKIE, _VISITOR_COOKIE = "sasshi-key", "sasshi-visitor"
_LONGEST_NAME = 100
_SECONDS_TO_QUIT = 10


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class _TabApp(AppService):
    """The process behind one tab."""

    def __init__(self, command: str, environment: dict[str, str], **plumbing: Any) -> None:
        super().__init__(command, **plumbing)
        self._environment = environment

    def _build_environment(self, width: int = 80, height: int = 24) -> dict[str, str]:
        return super()._build_environment(width, height) | self._environment

    async def end(self) -> None:
        """textual-serve tells an app to quit but never waits for it, so its pipes would outlive the event loop."""
        if self._process:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_QUIT):
                    await self.stop()
                    await self._process.wait()
            # One that is stuck takes this as a hang-up.
            self.stdin.close()


class GuardedServer(Server):
    """On loopback it refuses other sites' pages. On any other address it also asks for the key in its link."""

    def __init__(self, arguments: Sequence[str], host: str, port: int, logs: Sequence[Path] = ()) -> None:
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        # -P keeps a `simulator` folder in the working directory from standing in for the package.
        command = join([sys.executable, "-P", "-m", "simulator", *arguments])
        # Our own page, because textual-serve's fetches a web font.
        super().__init__(command, host, port, title="sasshi", templates_path=bundled("web"))
        self.key = None if is_loopback(host) else secrets.token_urlsafe(16)
        self._logs = tuple(str(log.resolve()) for log in logs)
        self._sockets: set[web.WebSocketResponse] = set()
        self._ending: set[asyncio.Task[None]] = set()

    async def _make_app(self) -> web.Application:
        app = await super()._make_app()
        app.middlewares.append(self._guard)
        app.on_cleanup.append(self._wait_for_apps)
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            raise web.HTTPForbidden(text="Pages of other sites may not use sasshi.")
        if self.key is None and not is_loopback(request.url.host):
            raise web.HTTPForbidden(text="Open sasshi as localhost.")
        given = request.query.get("key") or request.cookies.get(_KEY_COOKIE, "")
        if self.key and not secrets.compare_digest(given.encode(errors="replace"), self.key.encode()):
            raise web.HTTPForbidden(text="Use the whole link that `sasshi serve` printed.")
        response = await handler(request)
        if request.path == "/":
            response.headers["X-Frame-Options"] = "DENY"
            if self.key:
                response.set_cookie(_KEY_COOKIE, self.key, httponly=True, samesite="Strict")
                # Lax, or following the link from another site would make a new visitor of the same one.
                response.set_cookie(_VISITOR_COOKIE, _visitor(request), httponly=True, samesite="Lax")
        return response

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        """As textual-serve's, which has no way to tell one tab's app from another's."""
        query, socket = request.query, web.WebSocketResponse(heartbeat=15)
        conversation = query.get("conversation", "")[:_LONGEST_NAME]
        visit = Visit(query.get("theme") == "light", conversation, is_guest=self.key is not None, logs=self._logs)
        environment = {VARIABLE: msgspec.json.encode(visit).decode()}
        await socket.prepare(request)
        if visit.is_guest:
            environment["SASSHI_HOME"] = str(_guest_folder(_visitor(request)))
        app = _TabApp(
            self.command,
            environment,
            write_bytes=socket.send_bytes,
            write_str=socket.send_str,
            close=socket.close,
            download_manager=self.download_manager,
        )
        self._sockets.add(socket)
        try:
            await app.start(to_int(query.get("width", ""), 80), to_int(query.get("height", ""), 24))
            await self._process_messages(socket, app)
        finally:
            self._sockets.discard(socket)
            # A task of its own, since this one may have been cancelled.
            self._ending.add(ending := asyncio.create_task(app.end()))
            ending.add_done_callback(self._ending.discard)
        return socket

    def initialize_logging(self) -> None:
        """Left off: the access log would hold the key, and tracebacks what the user typed."""

    async def on_startup(self, app: web.Application) -> None:
        host = f"[{self.host}]" if ":" in self.host else self.host
        print(f"sasshi is at http://{host}:{self.port}/{f'?key={self.key}' if self.key else ''}", flush=True)
        print("Press Ctrl+C to stop.", flush=True)

    async def on_shutdown(self, app: web.Application) -> None:
        for socket in list(self._sockets):
            await socket.close()

    async def _wait_for_apps(self, app: web.Application) -> None:
        await asyncio.gather(*self._ending)


def _visitor(request: web.Request) -> str:
    return request.cookies.get(_VISITOR_COOKIE) or secrets.token_urlsafe(16)


def _guest_folder(visitor: str) -> Path:
    """With copies of the data files that the host has edited, so that every visitor meets the same agent."""
    folder = private_folder("visitors") / hashlib.sha256(visitor.encode(errors="replace")).hexdigest()[:32]
    folder.mkdir(exist_ok=True)
    edited = {path.name for path in data_folder().glob("*.toml")}
    for name in edited | {path.name for path in folder.glob("*.toml")}:
        shutil.copyfile(data_folder() / name, folder / name) if name in edited else (folder / name).unlink()
    return folder
