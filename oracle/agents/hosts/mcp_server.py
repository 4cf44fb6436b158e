"""The agent's tools, for any MCP client."""

import functools
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from oracle.agents.tools import NAMES, AgentTools
from oracle.core.errors import VerifyMeError
from oracle.redaction import redact


def build_server(tools: AgentTools) -> MCPServer:
    server = MCPServer("verifyme")
    for name in NAMES:
        server.tool()(_explained(getattr(tools, name)))
    return server


def _explained(tool: Callable[..., dict[str, Any]]) -> Callable[..., dict[str, Any]]:
    """The SDK shows the caller only the message of a `ToolError`."""

    @functools.wraps(tool)
    def explained(**arguments: Any) -> dict[str, Any]:
        try:
            return tool(**arguments)
        except VerifyMeError as error:
            raise ToolError(redact(str(error))) from None

    return explained
