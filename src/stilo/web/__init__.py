"""The drag-and-drop page. It listens on this computer alone, reads only what is uploaded, and keeps nothing."""

import socket
from collections.abc import Callable

from stilo.errors import StiloError, needs_extra
from stilo.model import Model


def serve(model: Model, port: int, ready: Callable[[str], None]) -> None:
    """Run until interrupted. Port 0 takes any that is free; `ready` is told the address."""
    with needs_extra("web"):
        import uvicorn

        from stilo.web.app import make_app
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise StiloError(f"cannot listen on port {port}: {error.strerror}; choose another with --port") from None
    with listener:
        port = listener.getsockname()[1]
        app = make_app(model, port)
        ready(f"http://127.0.0.1:{port}/")
        uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False, timeout_graceful_shutdown=1)).run(
            [listener]
        )
