"""The socket, and the web server on it."""

import errno
import os
import socket

import uvicorn
from fastapi import FastAPI

from indexes.errors import OnpromptError


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OnpromptError(
                f"Port {port} is in use, perhaps by an earlier `onprompt serve`. Choose another with --port."
            ) from error
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "it is no known address"
        raise OnpromptError(
            f"Cannot listen on {host}, port {port} ({cause}). Check --host and --port."
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """What to type into a browser."""
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def web_server(app: FastAPI) -> uvicorn.Server:
    """There is no access log: a careless client may put an essay, or the token, in an address."""
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
