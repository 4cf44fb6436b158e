"""The command, as a release's own Python runs it to make state. It stalls where it is to be killed.

`stalling.py KEY STALL ARGUMENT…`: STALL is `never`, or the side of a transaction, `before` or `after`.
This changes when the release goes on, and nothing that it writes but its host name and its chain's key.
"""

import socket
import sys
import threading
from pathlib import Path

from eth_account import Account

from oracle.chain.embedded import EmbeddedProvider
from oracle.cli.main import main
from oracle.feeds.file import FileFeed

key, stall = sys.argv.pop(1), sys.argv.pop(1)
make_request, reply = EmbeddedProvider.make_request, FileFeed.reply


def stall_at_the_transaction(provider, method, params):
    if method != "eth_sendRawTransaction" or not Path("stall-next-transaction").exists():
        return make_request(provider, method, params)
    if stall == "after":
        assert "result" in make_request(provider, method, params)
    Path("stalled").touch()
    return threading.Event().wait()


def stall_after_the_reply(*arguments, **options):
    reply(*arguments, **options)
    threading.Event().wait()


socket.gethostname = lambda: "host"
Account.create = lambda: Account.from_key(key)
if stall != "never":
    EmbeddedProvider.make_request = stall_at_the_transaction
    FileFeed.reply = stall_after_the_reply
main()
