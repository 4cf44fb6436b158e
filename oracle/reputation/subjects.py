"""The keys under which authors and agents hold their scores."""

AUTHOR = "author"
AGENT = "agent"


def author_subject(name: str) -> str:
    return f"{AUTHOR}:{name}"


def agent_subject(name: str, project: str = "") -> str:
    """An agent has a score of its own in each project, which is named by its absolute folder."""
    escaped = name.replace("%", "%25").replace("@", "%40")
    return f"{AGENT}:{escaped}@{project}" if project else f"{AGENT}:{escaped}"


def split_subject(subject: str) -> tuple[str, str, str]:
    """The kind, the name and the project, which an author lacks."""
    kind, _, rest = subject.partition(":")
    if kind != AGENT:
        return kind, rest, ""
    name, _, project = rest.partition("@")
    return kind, name.replace("%40", "@").replace("%25", "%"), project
