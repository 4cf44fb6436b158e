"""Hosts name the same tool differently, so a policy may speak of classes."""

_NAMES = {
    "shell": "shell bash sh exec process powershell terminal execcommand shellcommand localshell "
    "runcommand runshellcommand runterminalcmd writestdin codeexecution",
    "write": "write edit multiedit notebookedit applypatch writefile editfile createfile deletefile",
    "http": "http fetch webfetch websearch browser curl",
    "email": "email mail gmail",
    "message": "message sendmessage sessionssend",
    "cron": "cron automations croncreate crondelete",
    "read": "read readfile notebookread grep glob ls find",
    "plan": "todowrite todoread updateplan",
}
_CLASS_OF = {name: tool_class for tool_class, names in _NAMES.items() for name in names.split()}
TOOL_CLASSES = tuple(_NAMES)
ACTING_CLASSES = frozenset({"shell", "write", "http", "email", "message"})
"""The classes whose outcomes are worth reporting."""


def known_class(tool: str) -> str | None:
    """The class of a host's own tool. Only this may open the gate, as it involves no guess."""
    return _CLASS_OF.get("".join(_words(tool)))


def tool_class(tool: str) -> str | None:
    """The known class, or else one that a word of the name suggests, as in `mcp__crm__send_email`."""
    if known := known_class(tool):
        return known
    suggested = {_CLASS_OF.get(word) for word in _words(tool)} - {"read", "plan"}
    return next((name for name in TOOL_CLASSES if name in suggested), None)


def _words(tool: str) -> list[str]:
    spaced = (
        " " + letter if letter.isupper() and before.islower() else letter if letter.isalnum() else " "
        for before, letter in zip(" " + tool, tool, strict=False)
    )
    return "".join(spaced).casefold().split()
