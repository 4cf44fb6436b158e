"""The words for when things happen: plans, beginnings, ends and terms of office."""

import re

from oracle.language.negation import FALSEHOOD
from oracle.language.words import any_of

PLANNED = any_of(
    r"scheduled?|due|planned|expected|timetabled|supposed|meant|promised|deadline|instead of|rather than"
    r"|should have, sta, std"
)
ESTIMATED = any_of(r"estimated, rescheduled, revised, postponed, cancell?ed, diverted, will, would")
LATE = any_of(
    r"late, delay(?:ed)?, behind schedule, overdue"
    r", (?:later than|after) (?:the |its )?(?:scheduled|planned|deadline)"
)
EARLY = any_of(
    r"early, ahead of schedule, (?:earlier than|before) (?:the |its )?(?:scheduled|planned|deadline)"
)
ON_TIME = any_of(r"on time, on schedule")
ARRIVING = any_of(r"arriv\w+, land(?:ed|ing|s)?, reached, touched down, got in, docked, deliver\w*")
LEAVING = any_of(r"depart\w*, left, leaves?, leaving, (?:took|take)[ -]?off, sailed, set off")
BEGINNING = any_of(r"beg[aiu]n(?:ning|s)?, start(?:ed|s|ing)?, commenced, broke out, kicked off")
ENDING = any_of(r"end(?:ed|s|ing)?, finish(?:ed|es)?, completed, concluded, resolved, restored, over")
BIRTH = any_of(r"born, birth")
DEATH = any_of(r"died, death, passed away")
# What a duration runs between.
SPANS = (
    (re.compile(r"(?i)\bfrom\W*$"), re.compile(r"(?i)^\W*(?:to|until|till|through)\W*$")),
    (re.compile(r"(?i)\bbetween\W*$"), re.compile(r"(?i)^\W*and\W*$")),
    (BEGINNING, ENDING),
    (LEAVING, ARRIVING),
    (any_of("opened"), any_of("closed")),
    (any_of("joined"), any_of("left")),
)
LASTING = any_of(r"last(?:ed|s)?, took, takes, ran, went on, continued, served, spanned, duration, long, for")
AGED = any_of(r"aged?, years? old, lived")
AFTER = any_of(r"after, later than, following, younger than, newer than, more recently than")
BEFORE = any_of(r"before, earlier than, prior to, older than, predate[sd]?, precede[sd]?")
SEQUENCE = any_of(
    r"later, earlier, then, first, last, next, already, since, until, \w+est, follow\w*, replac\w+"
)
BY_AGE = any_of(r"older, younger, newer, predate[sd]?")
ORIGIN = any_of(r"born, founded, established, built, opened, formed, created, completed")
# Clocks differ between the two ends of such a journey.
CROSSES_ZONES = any_of(r"flights?, flew, plane, local time")
NEXT_DAY = any_of(r"next, following, later, previous, (?:mon|tues|wednes|thurs|fri|satur|sun)day")

IN_OFFICE = re.compile(
    r"\b(?:(?:while|when) (?P<holder>[A-Z][\w. '’-]+?) (?:was|served as) (?:still )?(?P<office>[\w '’-]+)"
    r"|during (?P<owner>[A-Z][\w. -]+?)['’]s (?:tenure|time|term)(?: as (?P<post>[\w '’-]+))?"
    r"|under (?P<title>\w+) (?-i:(?P<head>[A-Z][\w-]+(?: [A-Z][\w-]+)*)))",
    re.IGNORECASE,
)
SUCCEEDING = any_of(r"(?:succeeded|replaced)(?! by), took over from")
SUCCEEDED_BY = any_of(r"(?:succeeded|replaced)(?: as \w+)? by")
TAKING_OFFICE = any_of(r"became, appointed, named, elected, took over, took office, sworn in, since")
LEAVING_OFFICE = any_of(
    r"resigned, retired, step(?:ped)? down, stood down, left, ousted, fired, dismissed, until"
)

# A sentence with one of these does not simply state its figures.
UNASSERTED = any_of(
    rf"{FALSEHOOD}, will, would, could, may(?! \d), might, should, if, unless, forecasts?, projected"
    r", predict\w*, targets?, aims?, hopes?, plans?, propos\w+, claim\w*, alleg\w+"
    r", reportedly, wrongly, incorrect\w*, said, says"
    r", believ\w+, thought, correct(?:ed|ion), revised, initially, originally, previously"
)
