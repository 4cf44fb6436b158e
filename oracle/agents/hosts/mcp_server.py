"""The agent's tools, for any MCP client."""

import functools
import io
import sys
from collections.abc import Callable
from typing import Any, BinaryIO

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from oracle.agents.hosts.hooks import MAX_INPUT_BYTES
from oracle.agents.tools import NAMES, AgentTools
from oracle.core.errors import InputError, VerifyMeError
from oracle.redaction import redact


def build_server(tools: AgentTools) -> MCPServer:
    server = MCPServer("verifyme")
    for name in NAMES:
        server.tool()(_explained(getattr(tools, name)))
    return server


def serve(tools: AgentTools) -> None:
    """On standard input and output. The SDK by itself would read a line of any length."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_ShortLines(sys.stdin.buffer)))
    try:
        build_server(tools).run()
    except* InputError:
        raise InputError(
            f"An MCP message is over the limit of {MAX_INPUT_BYTES >> 20} MiB. Send a smaller one."
        ) from None


class _ShortLines(io.RawIOBase):
    def __init__(self, source: BinaryIO) -> None:
        self._source = source
        self._line_bytes = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        part = self._source.readline(len(buffer))
        self._line_bytes = 0 if part.endswith(b"\n") else self._line_bytes + len(part)
        if self._line_bytes > MAX_INPUT_BYTES:
            raise InputError
        buffer[: len(part)] = part
        return len(part)


def _explained(tool: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, Any]]:
    """The SDK shows the caller only the message of a `ToolError`."""

    @functools.wraps(tool)
    def explained(**arguments: Any) -> dict[str, Any]:
        try:
            return tool(**arguments)
        except VerifyMeError as error:
            raise ToolError(redact(str(error))) from None

    return explained
