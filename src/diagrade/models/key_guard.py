"""Middleware for vLLM, whose own key leaves open such routes as /invocations, which runs the model.

It is copied into vLLM's process, so it imports nothing of diagrade's.
"""

import os
import secrets
from typing import Any


class KeyGuard:
    def __init__(self, app: Any) -> None:
        self._app, self._wanted = app, f"Bearer {os.environ['VLLM_API_KEY']}".encode()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        given = dict(scope.get("headers", ())).get(b"authorization", b"")
        if scope["type"] == "lifespan" or secrets.compare_digest(given, self._wanted):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 401, "headers": []})
            await send({"type": "http.response.body"})
