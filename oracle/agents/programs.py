"""What a shell step is for, told from its words."""

import posixpath
import re

from oracle.agents.events import Edit
from oracle.agents.shell import ShellStep

CHECK_TOPICS = ("tests", "build", "types", "lint", "check")

_TASKS = r"(?:npm|pnpm|yarn|bun|deno|make|just|task|rake|turbo|nx|composer|mise|gradlew?|mvnw?|sbt)"
_TASK = rf"{_TASKS}(?: (?!install |add |i |remove |view |info |ls |why )\S+){{0,5}}? (?:\S*:)?"
_TOOLCHAIN = (
    r"(?:go|cargo(?: \+\S+)?|dotnet|swift|mix|zig(?: build)?|forge|bazel|flutter|dart|stack|cabal|lein)"
)
_END = r"(?:[:_-]\S*)?(?: |$)"
_TOPICS = {
    "tests": r"(?:py\.?test|unittest|nose2|tox|nox|jest|vitest|mocha|ava|rspec|phpunit"
    r"|pest|ctest|bats)(?: |$)"
    rf"|{_TASK}(?:tests?|t|spec|e2e|jest|vitest){_END}"
    rf"|(?:{_TOOLCHAIN}|playwright|rails|hardhat|meson) (?:test|nextest)\b"
    r"|(?:node|tsx) (?:\S+ )*--test\b|(?:python |php )?(?:\S*manage\.py|artisan) test\b"
    r"|(?:(?:bash|sh) (?:\S*/)?)?(?:run[_-]?)?tests?\.sh\b",
    "types": rf"(?:mypy|pyright|ty check|cargo check)(?: |$)|(?:vue-)?ts(?:c|go) .*--noEmit"
    rf"|{_TASK}(?:type-?check|check[:-]types|types|tsc){_END}",
    "lint": r"(?:ruff(?! format)|flake8|pylint|eslint|biome|rubocop|golangci-lint|shellcheck|go vet"
    rf"|cargo clippy)(?: |$)|{_TASK}lint{_END}",
    "build": rf"(?:tsc|tsgo|gcc|g\+\+|clang|javac|rustc|webpack|ninja)(?: |$)|make(?: -\S+)*(?: all)?$"
    rf"|{_TASK}(?:build|compile|package|assemble){_END}|(?:{_TOOLCHAIN}|vite|next|docker) (?:build|compile)\b"
    r"|cmake --build",
    "check": rf"{_TASK}(?:check|ci(?<!npm ci)|verify|validate){_END}|pre-commit run",
    "commit": r"git (?:-\S+ \S+ )*commit\b",
    "push": r"git (?:-\S+ \S+ )*push\b",
    "tag": r"git tag (?!-l|--list)",
    "merge": r"(?:git|gh pr) merge\b",
    "publish": rf"{_TASK}publish{_END}|(?:cargo|uv|poetry) publish|twine upload|gem push",
    "deploy": rf"{_TASK}deploy{_END}|\S+ deploy\b|deploy\.sh",
    "schedule": r"openclaw (?:cron|automations) (?:add|create)\b|crontab (?!-l|-r)",
    "install": r"(?:npm|pnpm|yarn|bun|pip|uv(?: pip)?|poetry|pdm|pipenv|cargo|go|gem|bundle|composer|dotnet"
    r"|conda|apt|apt-get|brew) (?:install|add|i|ci|get|require|sync)(?: |$)",
}
_ONLY_ASKS = re.compile(
    r" (?:--(?:version|help|collect-only|co|list|listTests|no-run|dry-run|showConfig)|-h|-list)(?: |$)"
)
_READERS = frozenset(
    re.split(
        " ",
        "cat head tail less more grep egrep rg ag ls tree find fd wc sort uniq cut tr awk sed jq diff "
        "stat file du df pwd cd pushd popd echo printf which type whoami date sleep true false test [ [[ "
        "export set source . nl ps tee basename dirname realpath column for done fi } env printenv bat",
    )
)
_LOOKS = re.compile(
    r"git (?:-C \S+ |--no-pager )*(?:status|diff|log|show|blame|grep|ls-files|rev-parse|remote|branch|fetch"
    r"|stash (?:list|show))\b|gh \w+ (?:view|list|checks|diff|status|watch)\b|(?:docker"
    r"|kubectl) (?:\S+ )?logs\b"
)
_REWRITES = re.compile(
    r"git (?:-C \S+ )?(?:checkout(?! -[bB] )|switch(?! -c )|restore|reset|revert|merge|rebase|pull|apply|am"
    r"|cherry-pick|clean)\b|patch\b|.* --(?:fix|write)\b|(?:xargs|find) .*\b(?:rm|sed -i|-delete|perl -\w*i)"
)
_WRITES_INLINE = re.compile(r"""open\([^)]{0,300}['"][wa]b?['"]|write_text|writeFile|write_bytes""")


def topic_of(step: ShellStep) -> str:
    """One of `CHECK_TOPICS`, an act such as "push", or nothing."""
    text = step.text[:500]
    if step.program in _READERS or (step.program != "git" and _ONLY_ASKS.search(text)):
        return ""
    return next((topic for topic, pattern in _TOPICS.items() if re.match(pattern, text)), "")


def only_reads(step: ShellStep) -> bool:
    """Leaving its redirections aside, the step runs no code of the project and changes nothing."""
    if step.program in _READERS:
        return not _in_place(step) and not {"-exec", "-delete"} & set(step.words)
    return bool(_LOOKS.match(step.text) or (step.program != "git" and _ONLY_ASKS.search(step.text)))


def rewrites_files(step: ShellStep) -> bool:
    """The step changes files without naming them."""
    inline = step.program in ("python", "node", "ruby", "perl") and _WRITES_INLINE.search(
        step.text + step.body
    )
    return bool(inline or _REWRITES.match(step.text[:500]))


def edits_of(step: ShellStep) -> list[Edit]:
    """The files that the step names as its targets."""
    program, operands = step.program, step.operands
    if program == "git" and operands[:1] in (("rm",), ("mv",)):
        program, operands = operands[0], operands[1:]
    text = step.body or (" ".join(step.words[1:]) if program in ("echo", "printf") else "")
    edits = [Edit(path, "write", text) for path in step.writes]
    if program in ("rm", "unlink", "rmdir", "trash"):
        edits += [Edit(path, "delete") for path in operands]
    elif program in ("touch", "tee", "mkdir"):
        edits += [Edit(path, "write", step.body) for path in operands]
    elif program in ("cp", "mv", "ln") and len(operands) > 1:
        *sources, target = operands
        edits += [Edit(path, "delete") for path in sources if program == "mv"]
        edits.append(Edit(target, "write"))
        if not posixpath.splitext(target)[1]:
            edits += [Edit(posixpath.join(target, posixpath.basename(path)), "write") for path in sources]
    elif _in_place(step):
        edits += [Edit(path, "modify") for path in operands[1:]]
    return edits


def _in_place(step: ShellStep) -> bool:
    return step.program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in step.words)
