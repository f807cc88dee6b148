"""The app in a browser. Whoever opens it can read the user's conversations and logs, so access is guarded."""

import asyncio
import ipaddress
import secrets
import shlex
import subprocess
import sys
from collections.abc import Sequence

from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.app_service import AppService
from textual_serve.server import Server

from simulator.paths import bundled

_COOKIE = "sasshi-key"
_SECONDS_TO_QUIT = 10


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class GuardedServer(Server):
    """On loopback it refuses other sites' pages. On any other address it also asks for the key in its link."""

    def __init__(self, arguments: Sequence[str], host: str, port: int) -> None:
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        # -P keeps a `simulator` folder in the working directory from standing in for the package.
        command = join([sys.executable, "-P", "-m", "simulator", *arguments])
        # Our own page, because textual-serve's fetches a web font.
        super().__init__(command, host, port, title="sasshi", templates_path=bundled("web"))
        self.key = None if is_loopback(host) else secrets.token_urlsafe(16)
        self._running: set[asyncio.Task[object]] = set()

    async def _make_app(self) -> web.Application:
        app = await super()._make_app()
        app.middlewares.append(self._guard)
        app.on_cleanup.append(self._wait_for_apps)
        return app

    async def _process_messages(self, websocket: web.WebSocketResponse, app_service: AppService) -> None:
        # textual-serve tells an app to quit but never waits for it, so its pipes would outlive the event loop.
        if process := app_service._process:
            ended: asyncio.Task[object] = asyncio.create_task(process.wait())
            self._running.add(ended)
            ended.add_done_callback(self._running.discard)
        await super()._process_messages(websocket, app_service)

    async def _wait_for_apps(self, app: web.Application) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=_SECONDS_TO_QUIT)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            raise web.HTTPForbidden(text="Pages of other sites may not use sasshi.")
        if self.key is None and not is_loopback(request.url.host):
            raise web.HTTPForbidden(text="Open sasshi as localhost.")
        given = request.query.get("key") or request.cookies.get(_COOKIE, "")
        if self.key and not secrets.compare_digest(given.encode(errors="replace"), self.key.encode()):
            raise web.HTTPForbidden(text="Use the whole link that `sasshi serve` printed.")
        response = await handler(request)
        if request.path == "/":
            response.headers["X-Frame-Options"] = "DENY"
            if self.key:
                response.set_cookie(_COOKIE, self.key, httponly=True, samesite="Strict")
        return response

    def initialize_logging(self) -> None:
        """Left off: the access log would hold the key, and tracebacks what the user typed."""

    async def on_startup(self, app: web.Application) -> None:
        host = f"[{self.host}]" if ":" in self.host else self.host
        print(f"sasshi is at http://{host}:{self.port}/{f'?key={self.key}' if self.key else ''}", flush=True)
        print("Press Ctrl+C to stop.", flush=True)
