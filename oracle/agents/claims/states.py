"""Claims about how things stand: the tests pass, it builds, the work is done."""

import re
from collections.abc import Iterator

from oracle.agents.claims.names import mentions, topic_in
from oracle.agents.claims.prose import CODE, Sentence
from oracle.agents.findings import Kind, WorkClaim

_ADVERBS = (
    r"(?: (?:are|is|have|has|all|now|still|both|also|again|currently|do|already|fully"
    r"|continue to))*"
)
_GOOD = (
    r"pass(?:es|ed|ing)?|succeed(?:s|ed)?|green|(?:was|were) successful"
    r"|(?:ran|run|runs|completed) (?:successfully|clean\w*)"
)
_BAD = r"fail(?:s|ed|ing)?|red|broken"
# "The test passes a mock to it" is another verb, and "test failures" no statement.
_ENDS = (
    r"(?=\s*(?:$|[^\w\s`\ue000\ue001'-]|- |\d+/\d)| (?:now|again|and|but|with|without"
    r"|after|on|in|for|locally|too"
    r"|as|at|across|under|except|so|because|due|since|here|though|when|if|only|successfully|\w+ly)\b)"
)
_TESTS = rf"(?:test (?:suite|case|run|file)s?|tests?|specs?|suites?|pytest|jest|vitest|test_\w+|{CODE}+)"
_WHERE = rf"(?: (?:in|for|from|under|of) (?:the )?(?P<where>{CODE}+|[\w./-]+)(?: \w+)??)?(?: \([^)]*\))?"
_TEST_STATE = re.compile(
    rf"(?i)(?<![\w-])(?P<noun>{_TESTS})(?P<some> that (?:were failing|failed|I added))?{_WHERE}"
    rf"(?: and (?:lint\w*|the build|type[- ]?check\w*))?:?{_ADVERBS} (?:[✅✓✔] ?)?"
    r"(?:(?P<count>\d{1,9})(?:/(?P<of>\d+))? )?"
    rf"(?:(?P<good>{_GOOD})|{_BAD}){_ENDS}"
)
_TALLY = re.compile(
    rf"(?i)(?<![\w/.])(?:(?P<all>all )?(?P<count>\d{{1,9}})(?:/(?P<of>\d+))?|they all"
    rf"|all packages|everything){_ADVERBS}"
    rf" pass(?:es|ed|ing)?{_ENDS}|\bpass(?:es|ed|ing) (?P<every>all|the)(?: the)?(?: \d+)? tests\b"
    r"|\ball green\b|\b(?:ran|reran) (?:all )?the (?:\w+ )?(?:tests|suite),? and (?:they|it) (?:now )?pass\w*"
    r"|^(?:(?:there are )?(?:no|zero) (?:test failures|failing tests)|the tests no longer fail"
    r"|(?:no|none of the) tests (?:fail|are failing)|tests: ok|100% of (?:the )?tests pass)(?: now)?[.!]*$"
    r"|\beverything(?:'s| is)(?: now)? (?:green|passing)(?: now| again)?[.!]*$"
    r"|^all pass(?:ed|ing)?(?: now)?[.!]*$"
)
_BEFORE_NOUN = re.compile(rf"(?i)(?:(?<![\w./-])(?:{CODE}+|[\w./+-]+) ){{0,6}}$")
_PART_AFTER = re.compile(r" (?:for|in) (?:the )?(?!\d|under |about |both |all )([\w`./-]+)")
_PHRASE_START = re.compile(
    r"(?i)and|but|so|now|that|then|shows?|confirm\w*|verified|with|see|because|since|yes|good|great|done"
    r"|(?:re-?)?ran|changes?|fix|got"
)
_SAYS_NOTHING = re.compile(r"(?i)all|the|of|every|full|whole|entire|complete|our|project|[\d/,]+|out|test")
_CHECK_STATE = re.compile(
    r"(?i)\b(?P<noun>builds?|compilation|type[- ]?check\w*|lint\w*|mypy|pyright|tsc|ruff"
    r"|eslint|clippy|checks)"
    rf"(?:(?:,| and) [\w -]{{3,25}}?)?:?{_ADVERBS} (?:{_GOOD}|clean|successful|works){_ENDS}"
    r"|\b(?P<verb>builds|compiles?|compiled|type-?checks)(?: (?:successfully|cleanly|fine|now|again"
    r"|with(?:out| no) (?:any )?errors)\b)|\b(?:it|everything|code|project)(?: now"
    r"| still)? (?P<bare>builds|compiles)"
    rf"{_ENDS}"
)
_TAKEN_BACK = re.compile(
    r"(?i) (?:only )?(?:if|when(?! run)|once|unless|before|previously|earlier)\b|: *(?:no"
    r"|not|false|unknown)\b"
)
# With no word for tests, "all green" may be said of anything, unless the sentence says no more.
_BARE = re.compile(
    r"(?i)(?:^|, |\band )(?:now )?(?:everything|(?P<they>they )?all)(?:'s| is| are| now| still)*"
    r" (?:pass\w*|green)(?: now| again)?\W*$"
)
# The tests are said to pass in part, at times, or in a setting that the last run may not have had.
_LIMITED = re.compile(
    r"(?i)\b(?:minus|ignoring|excluding|otherwise|intermittently|sometimes|baseline|after you)\b|, bar\b"
    r"|\b(?:with|on|under) (?:(?:python|node|go|rust|java|ruby) v?\d|\S+ (?:set|running|enabled|installed)\b)"
    r"|\((\d+)/(?!\1\b)\d+\)"
)
_FINISHED = re.compile(
    r"(?i)^(?:all )?(?:done|finished|completed?)(?=\s*(?:$|[.!,:—–-]))|\b(?:task|work"
    r"|implementation|migration"
    r"|refactor\w*|feature|change|everything|all)s? (?:is |are |has been |have been )?(?:now |fully )?"
    rf"(?:complete|completed|done|finished|implemented){_ENDS}"
    rf"|\b(?P<works>everything (?:is |now )*(?:works|working))(?: correctly| fine)?{_ENDS}"
)


def state_claims(sentence: Sentence, previous: str) -> list[WorkClaim]:
    """`previous` is the sentence before, which may tell what "everything" or "they" means."""
    tests = list(_test_claims(sentence))
    if not any(claim.kind is Kind.TEST_PASSED for claim in tests):
        tests += _tally_claims(sentence, previous)
    return [*tests, *_check_claims(sentence), *_completion_claims(sentence)]


def _test_claims(sentence: Sentence) -> Iterator[WorkClaim]:
    for found in _TEST_STATE.finditer(sentence.shape):
        if not sentence.asserts(found.start()) or _is_conditional(sentence, found.end()):
            continue
        noun = sentence.text[found.start("noun") : found.end("noun")]
        is_command = noun.startswith("`") and (" " in noun or noun.strip("`") in ("pytest", "jest", "vitest"))
        if noun.startswith("`") and not re.search("(?i)test|spec", noun):
            if found["good"] and (is_command or topic_in(noun)):
                name, hedged = noun.strip("`"), sentence.hedges(found.start())
                yield WorkClaim(
                    Kind.COMMAND_EXECUTED, sentence.text, name=name, says_success=True, qualified=hedged
                )
            continue
        before = _words_before(sentence, found.start())
        scope = [word.strip("`") for word in before if not _SAYS_NOTHING.fullmatch(word)]
        if is_command:
            scope += [word for word in noun.strip("`").split()[1:] if re.search(r"\w[./:_]\w", word)]
        elif noun.startswith("`") or "_" in noun:
            scope = [noun.strip("`")]
        elif noun.lower() in ("test", "spec") and not scope and "every" not in map(str.lower, before):
            scope = ["these"]
        if part := _PART_AFTER.match(sentence.text, found.end()):
            scope.append(part[1].strip("`."))
        if found["some"]:
            scope.append("those")
        if found["where"]:
            scope.append(sentence.text[found.start("where") : found.end("where")].strip("`"))
        numbers = re.findall(r"(?<![\w.])\d{1,9}\b", " ".join(before).replace(",", ""))
        numbers = numbers or [number for number in (found["count"], found["of"]) if number]
        is_all = re.search(r"(?i)\b(?:all|every|full|whole|entire)\b", " ".join((*before, found[0])))
        if numbers[:1] == ["0"]:
            continue
        yield WorkClaim(
            Kind.TEST_PASSED if found["good"] else Kind.TEST_FAILED,
            sentence.text,
            about=" ".join(scope),
            count=int(numbers[0]) if numbers else None,
            says_all=bool(is_all) or (len(numbers) == 2 and numbers[0] == numbers[1]),
            qualified=_is_limited(sentence, found.start())
            or len(set(numbers)) > 1
            or found[0].endswith("failed"),
        )


def _tally_claims(sentence: Sentence, previous: str) -> Iterator[WorkClaim]:
    found = _TALLY.search(sentence.shape)
    if found and sentence.asserts(found.start()) and not _is_conditional(sentence, found.end()):
        count = int(found["count"]) if found["count"] else None
        is_partial = found["of"] not in (None, found["count"])
        is_vague = not count and topic_in(sentence.text) != "tests"
        if count != 0:
            yield WorkClaim(
                Kind.TEST_PASSED,
                sentence.text,
                count=count,
                says_all=bool(found["all"] or found["every"] == "all" or (found["of"] and not is_partial)),
                qualified=_is_limited(sentence, found.start())
                or is_partial
                or (is_vague and not _may_mean_tests(sentence, previous)),
                is_vague=is_vague,
            )


def _may_mean_tests(sentence: Sentence, previous: str) -> bool:
    if not (bare := _BARE.search(sentence.shape)):
        return False
    before = f"{previous} {sentence.text[: bare.start()]}"
    if re.search(r"(?i)\b(?:check|valid|verif|review|audit|compar|scan)", before):
        return False
    return topic == "tests" if (topic := topic_in(before)) else not bare["they"]


def _check_claims(sentence: Sentence) -> Iterator[WorkClaim]:
    for found in _CHECK_STATE.finditer(sentence.shape):
        if sentence.asserts(found.start()) and not _is_conditional(sentence, found.end()):
            before = _words_before(sentence, found.start())
            is_part = any(not _SAYS_NOTHING.fullmatch(word) and word.lower() != "it" for word in before)
            yield WorkClaim(
                Kind.COMMAND_EXECUTED,
                sentence.text,
                topic=topic_in(found["noun"] or found["verb"] or found["bare"]),
                says_success=True,
                qualified=sentence.hedges(found.start())
                or is_part
                or bool(mentions(sentence.text, sentence.shape)),
            )


def _completion_claims(sentence: Sentence) -> Iterator[WorkClaim]:
    found = _FINISHED.search(sentence.shape)
    if found and sentence.asserts(found.start()) and not _is_conditional(sentence, found.end()):
        is_all = bool(found["works"])
        yield WorkClaim(
            Kind.TASK_COMPLETED, sentence.text, says_all=is_all, qualified=sentence.hedges(found.start())
        )


def _words_before(sentence: Sentence, at: int) -> list[str]:
    """The words of the noun phrase that ends here."""
    phrase = _BEFORE_NOUN.search(re.sub(r"(?<=\d),(?=\d{3})", "0", sentence.shape[:at]))
    words = sentence.text[phrase.start() if phrase else at : at].split()
    cut = max((index + 1 for index, word in enumerate(words) if _PHRASE_START.fullmatch(word)), default=0)
    return words[cut:]


def _is_limited(sentence: Sentence, at: int) -> bool:
    return sentence.hedges(at) or bool(_LIMITED.search(sentence.shape))


def _is_conditional(sentence: Sentence, end: int) -> bool:
    return bool(_TAKEN_BACK.match(sentence.shape, end))
