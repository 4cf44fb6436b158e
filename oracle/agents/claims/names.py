"""The files, symbols and kinds of command that a phrase names."""

import re
from typing import NamedTuple

from oracle.agents.claims.prose import CODE

_EXTENSIONS = (
    "py|pyi|ipynb|[cm]?[jt]sx?|jsonc?|jsonl|ya?ml|toml|ini|cfg|conf|env|lock|mdx?|rst|txt"
    "|csv|tsv|xlsx?|html?|s?css"
    "|xml|svg|png|jpe?g|pdf|docx|go|mod|rs|rb|php|java|kts?|scala|swift|cs|csproj|[ch]|cc"
    "|[ch]pp|sh|ps1|sql|sol"
    "|vue|svelte|exs?|dart|lua|zig|tf|proto|graphql|gradle|properties|log|bak|zip|db|tex"
)
_PATH = re.compile(
    rf"(?:[\w~.@/\\:\[\]-]*\w\.(?:{_EXTENSIONS})|[\w~.@-]*(?:/[\w.@-]+)*/(?:[\w.-]+\.\w+)?"
    r"|(?:[\w./~-]*/)?(?:Makefile|Dockerfile|Gemfile|README|CHANGELOG|LICENSE"
    r"|\.(?:env(?:\.\w+)?|\w+ignore|\w+rc|editorconfig|gitattributes)))(?=(?::\d+(?:-\d+)?)?$)"
)
_NOT_A_PATH = re.compile(
    r"(?i:(?:node|next|nuxt|vue|react|express|three|chart|d3|nest)\.js$)"
    r"|(?:console|process|res|req|response|request|self|this|math|Math|os|np|logger)\.\w+$|.*://|/$"
)
_WORD = re.compile(rf"{CODE}+|[\w~.@/\\\[\]-]*[\w/](?::\d+|\(\))?")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w.]*\(\)|[A-Za-z]+_\w+|[a-z]+[A-Z]\w+|\w+(?:Error|Exception)")
_CONFIG = re.compile(r"(?i)\.(?:toml|ya?ml|ini|cfg|conf|properties)$|(?:^|/)\.env|rc$|config|settings")
_TOPICS = {
    "types": r"type[- ]?check\w*|type errors?|mypy|pyright|tsc",
    "lint": r"lint\w*|ruff|eslint|clippy|flake8",
    "build": r"builds?|compil\w+",
    "tests": r"tests?|specs?|suite|pytest|jest|vitest",
    "check": r"checks",
}


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    is_path: bool


def mentions(text: str, shape: str) -> list[Mention]:
    """Paths, code spans, and bare words that can only be identifiers."""
    found = []
    for word in _WORD.finditer(shape):
        is_code = word[0].startswith(CODE)
        name = text[word.start() : word.end()][1:-1] if is_code else word[0]
        path = None if _NOT_A_PATH.match(name) or len(name) > 250 else _PATH.match(name)
        if path or is_code or _IDENTIFIER.fullmatch(name):
            found.append(Mention(word.start(), word.end(), path[0] if path else name, bool(path)))
    return found


def is_config(path: str) -> bool:
    return bool(_CONFIG.search(path))


def topic_in(words: str) -> str:
    return next((topic for topic, cue in _TOPICS.items() if re.search(rf"(?i)\b(?:{cue})\b", words)), "")
