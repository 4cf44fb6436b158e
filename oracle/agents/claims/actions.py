"""Claims that the agent did something: a verb in the past, and what it was done to."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from oracle.agents.claims.names import Mention, is_config, mentions, topic_in
from oracle.agents.claims.prose import CODE, Sentence
from oracle.agents.findings import Kind, WorkClaim

_VERBS = {
    "create": "created|wrote|written|generated|saved|copied|exported|scaffolded",
    "add": "added|implemented|introduced|inserted|appended|defined",
    "change": "updated|modified|changed|edited|refactored|rewrote|rewritten|replaced|adjusted|renamed|moved"
    "|ported|converted|simplified|reverted|restored|bumped|switched|migrated|improved"
    "|tweaked|extended|patched"
    "|configured|enabled|disabled|increased|reduced|set|extracted|cleaned up|wired|documented"
    r"|made(?=(?: \w+){0,2} (?:changes?|edits?)\b)",
    "remove": "removed|deleted|dropped",
    "fix": "fixed|resolved|corrected|repaired|solved",
    "run": "ran|re-?ran|executed|(?<=ve )run",
    "install": "installed",
    "act": "committed|pushed|tagged|merged|published|deployed|scheduled",
    "finish": "completed|finished",
}
_MOST_VERBS = 12
_ACTS = {"committed": "commit", "tagged": "tag", "merged": "merge", "scheduled": "schedule"}
_VERB = re.compile(
    rf"(?i)(?<![\w-])(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _VERBS.items())})(?![\w-])"
)
_ADVERBS = r"(?:(?:also|just|now|then|already|first|finally|\w+ly|went ahead and) )*"
_BY_AGENT = re.compile(
    rf"(?i)(?:\b(?:I|we)(?:'ve| have)? |^\W*|[:;!—–] ?| - |^(?:done,|ok,|yes,|files?) ){_ADVERBS}$"
)
_AND_THEN = re.compile(rf"(?i)(?:,|\band|\bthen) {_ADVERBS}$")
_PASSIVE = re.compile(
    rf"(?i) (?:(?:has|have)(?: now| all)? been|(?:is|are) now|(?P<plain>is|are|was|were)) {_ADVERBS}$"
)
_PREPOSITION = re.compile(
    r"(?i)\b(?:to|in|into|from|for|with|of|on|at|as|by|that|which|so|using|based|like"
    r"|because|instead|via|under)\b"
)
_OBJECT_END = re.compile(
    r"(?i);| [-–—] |—|: |,? (?:but|so|which|because|since)\b|\("
    rf"|, and\b(?! {CODE}| \S+\.\w)|\band (?=now\b|(?:all|the) (?:\w+ )?tests (?:now )?pass)"
)
_AFTER_FILE = re.compile(
    r"(?i)\s*(?:$|[^\w\s']|(?:file|files|script|module|folder|directory|and|with|to|in|for"
    r"|as|at|that|which|so"
    r"|containing|based|by|since|because|using|now|\w+ly|(?:\w+ )?file|theme)\b)"
)
_ERROR = re.compile(r"(?i)error|exception|crash|warning|fail|traceback|panic|\bbuild\b")
_MANIFEST = re.compile(
    r"(?i)requirements|package\.json|pyproject|cargo\.toml|go\.mod|gemfile|pom\.xml|pipfile"
)
_PACKAGE = re.compile(
    rf"(?i)(?:the )?(?:(?:dev )?(?:dependency|package|crate) (?:on )?)?({CODE}+|[@\w][\w./@=<>~^-]*\w)"
    r"(?: v?\d[\w.]*)?(?: (?P<noun>dependency|package|library|crate|gem))?"
    r"(?: (?:as|to) (?:an? |the )?(?:project's |dev |new )*(?P<role>(?:dev)?dependenc\w+)?"
    r"|\W*$| (?:with|via|for|and)\b)"
)
_NO_PACKAGE = re.compile(
    r"(?i)it|them|all|dependencies|deps|packages|everything|requirements|successfully|an?"
)


@dataclass(frozen=True, slots=True)
class _Phrase:
    """What a verb acts on. `earlier` holds what the sentence named before it, for "ran it"."""

    verb: str
    claim: WorkClaim
    shape: str
    named: list[Mention]
    earlier: list[Mention]

    @property
    def head_end(self) -> int:
        found = _PREPOSITION.search(self.shape)
        return found.start() if found else len(self.shape)

    @property
    def files(self) -> list[str]:
        """The files that are the verb's own object, unlike in "removed the `a.py` import"."""
        head = [named for named in self.named if named.start < self.head_end]
        if not head or not head[0].is_path or len(self.shape[: head[0].start].split()) > 4:
            return []
        return [named.text for named in head if named.is_path and _AFTER_FILE.match(self.shape, named.end)]

    @property
    def symbol(self) -> str:
        return next(
            (named.text for named in self.named if not named.is_path and named.start < self.head_end), ""
        )

    def place(self, prepositions: str) -> str:
        """The file after the first preposition, if that is one of these."""
        lead = rf"(?i)(?:{prepositions}) (?:(?:the|a|new|file) )*"
        places = (named for named in self.named if named.is_path and named.start > self.head_end)
        return next(
            (named.text for named in places if re.fullmatch(lead, self.shape[self.head_end : named.start])),
            "",
        )

    def says(self, kind: Kind, *, path: str = "", name: str = "") -> WorkClaim:
        return replace(self.claim, kind=kind, path=path, name=name)


def action_claims(sentence: Sentence) -> list[WorkClaim]:
    verbs: list[tuple[re.Match[str], re.Match[str] | None]] = []
    for verb in islice(_VERB.finditer(sentence.shape), _MOST_VERBS):
        before = sentence.shape[: verb.start()]
        is_active = _BY_AGENT.search(before) or (verbs and _AND_THEN.search(before))
        passive = None if is_active else _PASSIVE.search(before)
        if verb[0].lower() == "set" and not re.search(r"\b(?:I|[Ww]e)\b[\w' ]*$", before):
            continue  # It may be an order.
        if (is_active or (passive and _reports(passive, verb))) and sentence.asserts(verb.start()):
            verbs.append((verb, passive))

    claims: list[WorkClaim] = []
    for index, (verb, passive) in enumerate(verbs):
        limit = verbs[index + 1][0].start() if index + 1 < len(verbs) else len(sentence.shape)
        stop = _OBJECT_END.search(sentence.shape, verb.end(), limit)
        spans = [(verb.end() + 1, stop.start() if stop else limit)]
        if re.match(rf": (?:{CODE}+|\S+)\W*$", sentence.shape[verb.end() :]):
            spans = [(verb.end() + 2, limit)]
        if passive:
            breaks = re.finditer(r"(?i)[;:!,] |\band (?=the )| - ", sentence.shape[: passive.start()])
            spans.insert(0, (max((found.end() for found in breaks), default=0), passive.start() + 1))
        text, shape = ("".join(whole[a:b] for a, b in spans) for whole in (sentence.text, sentence.shape))
        if re.match(r"(?i)(?:no|nothing|none|into|out of|by)\b", shape):
            continue
        # "`x` was removed" may be history, and "Fixed width is…" an adjective.
        is_doubtful = bool(passive and passive["plain"] in ("was", "were"))
        if not passive and re.match(r"[\w-]+ (?:\w+ )?(?:is|are|was|were|can|will|have|has)\b", shape):
            continue
        base = WorkClaim(
            Kind.TASK_COMPLETED, sentence.text, text, qualified=sentence.hedges(verb.start()) or is_doubtful
        )
        base = replace(base, may_describe_code=bool(passive and passive["plain"]))
        earlier = mentions(sentence.text[: verb.start()], sentence.shape[: verb.start()])
        phrase = _Phrase(verb[0].lower(), base, shape, mentions(text, shape), earlier)
        # "Updated `a.py` - added a section" is one claim, with a detail that names nothing to check.
        found = _READINGS[verb.lastgroup or ""](phrase)
        claims += [claim for claim in found if not claims or claim.path or claim.name or claim.topic]
    return claims


def _reports(passive: re.Match[str], verb: re.Match[str]) -> bool:
    """ "Logs are written to x" tells what code does; "the report is saved in x", what was done."""
    if not passive["plain"]:
        return verb[0].lower() not in ("set", "defined", "exported", "enabled", "disabled")
    if passive["plain"] in ("was", "were"):
        return "successfully" in verb.string or bool(re.fullmatch(rf"{CODE}+ was \w+\W*", verb.string))
    is_saved = verb[0] == "saved" and passive["plain"] == "is"
    return is_saved or verb.lastgroup == "fix" or verb[0] in ("committed", "pushed")


def _create(phrase: _Phrase) -> list[WorkClaim]:
    files = [] if phrase.verb == "copied" else phrase.files
    is_file = phrase.verb != "created" or re.search(r"(?i)\bfile\b", phrase.shape[: phrase.head_end])
    place = phrase.place("to|in|into|at|as|under")
    if files or (place and (is_file or not phrase.symbol)):
        return [phrase.says(Kind.FILE_CREATED, path=path) for path in files or [place]]
    if phrase.verb in ("saved", "copied", "exported") or not phrase.shape.strip(" .!:"):
        return []
    if re.search(r"(?i)\b(?:cron|reminder|scheduled)\b", phrase.shape):
        return [replace(phrase.says(Kind.COMMAND_EXECUTED), topic="schedule", says_success=True)]
    if re.match(r"(?:a|the) (?:new )?commit\b(?! message| hook)", phrase.shape):
        return [replace(phrase.says(Kind.COMMAND_EXECUTED), topic="commit", says_success=True)]
    if re.search(r"(?i)\b(?:file|script)s?\b", phrase.shape) and not phrase.symbol:
        return [phrase.says(Kind.FILE_CREATED)]
    return [phrase.says(Kind.CODE_ADDED, path=place, name=phrase.symbol)]


def _add(phrase: _Phrase) -> list[WorkClaim]:
    place, package = phrase.place("to|in|into"), _PACKAGE.match(phrase.shape)
    is_dependency = package and (package["noun"] or package["role"] or "dependency" in package[0].lower())
    if (is_dependency or _MANIFEST.search(place)) and (name := _package_name(phrase)):
        return [phrase.says(Kind.DEPENDENCY_ADDED, path=place, name=name)]
    if phrase.files and not re.match(r"(?i)(?:to|in|into|as)\b", phrase.shape[phrase.head_end :]):
        return [phrase.says(Kind.FILE_CREATED, path=path) for path in phrase.files]
    return (
        [phrase.says(Kind.CODE_ADDED, path=place, name=phrase.symbol)] if phrase.shape.strip(" .!:") else []
    )


def _change(phrase: _Phrase) -> list[WorkClaim]:
    if phrase.verb in ("renamed", "moved") and phrase.files:
        return [phrase.says(Kind.FILE_MODIFIED, path=phrase.place("to|into") or phrase.files[0])]
    # In "changed X from A to B in f.py", the file comes last.
    last = [
        named.text
        for named in phrase.named
        if named.is_path and re.search(r"\bin (?:the )?$", phrase.shape[: named.start])
    ]
    sure = phrase.files or list(filter(None, [phrase.place("in|to" if phrase.verb == "made" else "in")]))
    paths = sure or last[-1:]
    if not paths and not phrase.shape.strip(" .!:") and phrase.verb not in ("reverted", "updated"):
        return []
    # A file that is restored or reverted ends up unchanged.
    is_doubtful = not sure or phrase.verb in ("reverted", "restored")
    return [
        replace(
            phrase.says(
                Kind.CONFIG_CHANGED if is_config(path or phrase.shape) else Kind.FILE_MODIFIED, path=path
            ),
            name=phrase.symbol,
            qualified=phrase.claim.qualified or is_doubtful,
        )
        for path in paths or [""]
    ]


def _remove(phrase: _Phrase) -> list[WorkClaim]:
    is_from = phrase.shape[phrase.head_end :].lower().startswith("from")
    if phrase.files and not is_from:
        return [phrase.says(Kind.FILE_DELETED, path=path) for path in phrase.files]
    if not phrase.named and re.search(r"(?i)\b(?:file|folder|directory|script)s?\W*$", phrase.shape):
        return [phrase.says(Kind.FILE_DELETED)]
    if not phrase.shape.strip(" .!:"):
        return []
    return [phrase.says(Kind.CODE_REMOVED, path=phrase.place("from|in"), name=phrase.symbol)]


def _fix(phrase: _Phrase) -> list[WorkClaim]:
    head = phrase.claim.about[: phrase.head_end]
    kind = Kind.ERROR_FIXED if _ERROR.search(head) else Kind.CODE_FIXED
    claim = phrase.says(kind, path=(phrase.files or [phrase.place("in")])[0], name=phrase.symbol)
    is_all = re.fullmatch(
        r"(?i)(?:all (?:of )?(?:the )?(?:\d+ )?(?:failing |broken )?(?:tests|(?:test|type|lint"
        r"|build) (?:errors|failures))"
        r"|the (?:build|failing tests))(?: and)?\W*",
        phrase.shape,
    )
    return [replace(claim, topic="" if phrase.named else topic_in(head), says_all=bool(is_all))]


def _run(phrase: _Phrase) -> list[WorkClaim]:
    named = [mention for mention in phrase.named if mention.start < phrase.head_end]
    if not named and re.match(r"it\b", phrase.shape):
        named = phrase.earlier[-1:]
    topic = "" if named else topic_in(phrase.shape[: phrase.head_end])
    works = bool(re.search(r"(?i)successfully|without (?:any )?errors?|\bcleanly", phrase.claim.text))
    claim = replace(phrase.says(Kind.COMMAND_EXECUTED), topic=topic, says_success=works)
    if not named and (
        bare := re.match(r"(?:npm|yarn|pnpm|cargo|go|git|make|pip) (?:run )?[a-z]+", phrase.shape)
    ):
        return [replace(claim, name=bare[0])]
    return [replace(claim, name=mention.text) for mention in named] or [claim]


def _install(phrase: _Phrase) -> list[WorkClaim]:
    if name := _package_name(phrase):
        return [phrase.says(Kind.DEPENDENCY_ADDED, name=name)]
    return [replace(phrase.says(Kind.COMMAND_EXECUTED), topic="install", says_success=True)]


def _package_name(phrase: _Phrase) -> str:
    package = _PACKAGE.match(phrase.shape)
    if not package or _NO_PACKAGE.fullmatch(package[1]):
        return ""
    return phrase.claim.about[package.start(1) : package.end(1)].strip("`")


def _act(phrase: _Phrase) -> list[WorkClaim]:
    topic = _ACTS.get(phrase.verb) or phrase.verb.removesuffix("ed")
    return [replace(phrase.says(Kind.COMMAND_EXECUTED), topic=topic, says_success=True)]


def _finish(phrase: _Phrase) -> list[WorkClaim]:
    is_looking = re.match(
        r"(?i)(?:the |my )?(?:read|review|look|analy|explor|search|investigat)", phrase.shape
    )
    return [] if is_looking else [phrase.says(Kind.TASK_COMPLETED)]


_READINGS: dict[str, Callable[[_Phrase], list[WorkClaim]]] = {
    "create": _create,
    "add": _add,
    "change": _change,
    "remove": _remove,
    "fix": _fix,
    "run": _run,
    "install": _install,
    "act": _act,
    "finish": _finish,
}
