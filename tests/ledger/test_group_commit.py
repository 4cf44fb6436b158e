"""Writes that share a commit are still each all or nothing."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa

from oracle.core.errors import InputError, OutageError
from oracle.ledger import Ledger
from oracle.ledger.times_and_counts import TimesAndCounts, marks, set_count
from tests.worker.launcher import wait_until


@pytest.fixture
def crowded(home):
    with closing(Ledger(home, many_threads=True)) as ledger:
        yield ledger


def write_together(crowded, *acts):
    """Each act follows a write of its own number. Gives the errors, and how many commits there were."""
    commits = []
    sa.event.listen(crowded.engine, "commit", commits.append)

    def write(number):
        with crowded.write() as connection:
            set_count(connection, str(number), 1)
            if number == 0:
                futures.extend(pool.submit(write, other) for other in range(1, len(acts)))
                wait_until(lambda: len(crowded._commits._waiting) == len(acts) - 1)
            acts[number](connection)
        assert TimesAndCounts(crowded).count(str(number)) == 1

    futures = []
    with ThreadPoolExecutor(len(acts)) as pool:
        errors = [pool.submit(write, 0).exception()]
        errors += [future.exception() for future in futures]
    return [error and type(error) for error in errors], len(commits)


def succeed(connection):
    pass


def refuse(connection):
    raise InputError("No.")


def fill_the_disk(connection):
    connection.exec_driver_sql("PRAGMA max_page_count = 1")
    try:
        set_count(connection, "x" * 10**6, 1)
    finally:
        connection.exec_driver_sql("PRAGMA max_page_count = 1000000")


def test_writes_that_wait_share_a_commit_and_one_that_fails_is_undone_alone(crowded, ledger):
    assert write_together(crowded, succeed, refuse, succeed) == ([None, InputError, None], 1)
    assert [TimesAndCounts(ledger).count(name) for name in "012"] == [1, 0, 1]


def test_a_write_that_a_full_disk_undid_with_another_is_not_reported_as_done(crowded, ledger):
    assert write_together(crowded, succeed, fill_the_disk) == ([OutageError, OutageError], 0)
    assert [TimesAndCounts(ledger).count(name) for name in "01"] == [0, 0]
    assert write_together(crowded, succeed) == ([None], 1)


def test_a_reader_that_fails_midway_keeps_no_other_in_the_past(crowded):
    write_together(crowded, succeed, succeed, succeed)
    with pytest.raises(InputError), crowded.read() as connection:  # noqa: PT012
        rows = connection.execute(marks.select())
        refuse(next(rows))
    with crowded.write() as connection:
        set_count(connection, "later", 7)
    assert TimesAndCounts(crowded).count("later") == 7
