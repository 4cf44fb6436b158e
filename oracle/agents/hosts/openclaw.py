"""Answers the plugin in `openclaw_plugin/`, which passes each of OpenClaw's events on as JSON."""

from collections.abc import Iterator
from pathlib import Path

from oracle.agents.calls import Json, blocks, finished_in_pi, mapping, started, string
from oracle.agents.events import Event, Gap, Session
from oracle.agents.hosts.hooks import Hooks
from oracle.agents.projects import project_of
from oracle.core.errors import VerifyMeError


def agent_name(agent_id: str) -> str:
    return "openclaw" if agent_id in ("", "main") else f"openclaw/{agent_id}"


def session_of(request: Json) -> Session:
    cwd = string(request.get("cwd")) or str(Path.cwd())
    agent = agent_name(string(request.get("agent")))
    return Session(string(request.get("session")), agent, cwd, project=project_of(cwd))


def answer(request: Json, hooks: Hooks) -> Json:
    event, tool = request.get("event"), string(request.get("tool"))
    call = started(string(request.get("id")), tool, request.get("arguments"), hooks.session.cwd)
    if event == "before_call":
        admission = hooks.before_call(call)
        return refusal(request, admission.message) if admission.refused else {"warning": admission.message}
    if event == "after_call":
        return {"hint": hooks.after_call(finished_in_pi(call, mapping(request.get("result"))))}
    if event == "after_turn":
        objection = hooks.after_turn(_transcript(request), string(request.get("reply")))
        hooks.hold(objection)
        return {"objection": objection}
    if event == "before_turn":
        return {"objection": hooks.hold("")}
    if event == "tool":
        try:
            arguments = mapping(request.get("arguments"))
            return {"result": hooks.load_services().use_tool(hooks.session, tool, arguments)}
        except VerifyMeError as error:
            return {"error": str(error)}
    return {}


def refusal(request: Json, reason: str) -> Json:
    return {"refusal": reason} if request.get("event") == "before_call" else {}


def _transcript(request: Json) -> Iterator[Event]:
    from oracle.agents.transcripts.entries import Pending
    from oracle.agents.transcripts.pi import message_events

    pending = Pending()
    for message in blocks(request.get("messages")):
        if message.get("role") == "compactionSummary":
            yield Gap("Earlier work is known only from a summary.")
        yield from message_events(message, pending, None, None)
    yield from pending.abandoned()
