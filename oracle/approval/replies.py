"""Stores each reply as ready or as held, and carries out the decisions on those that are held."""

from dataclasses import replace

from oracle.approval.wording import about_post
from oracle.core.approval import HoldPolicy, Kind, Proposal, Standing
from oracle.core.job import Outcome
from oracle.core.post import Post
from oracle.ledger import Connection, Ledger
from oracle.ledger.held import approved_reply, end_hold
from oracle.ledger.pending import PendingList, close, propose
from oracle.ledger.replies import ReplyState, StoredReply, add_reply


def store_reply(
    connection: Connection, policy: HoldPolicy, reply: StoredReply, post: Post, outcome: Outcome | None = None
) -> None:
    """Every reply to a post goes through here. With no `outcome`, it gives no verdict."""
    record = outcome.supporting_record if outcome else None
    if reply.state != ReplyState.QUEUED:
        add_reply(connection, reply)
    elif record and not reply.corrects_round and (text := approved_reply(connection, reply, record)):
        add_reply(connection, replace(reply, text=text))
    elif not policy.holds_reply(
        outcome.verdict if outcome else None, outcome.panel_size if outcome else None
    ):
        add_reply(connection, reply)
    elif add_reply(connection, replace(reply, state=ReplyState.HELD)):
        proposal = Proposal(
            key=f"reply {reply.item_key} {reply.round}",
            kind=Kind.REPLY,
            effect=f"Approving posts this {'correction' if reply.corrects_round else 'reply'}."
            + " The verdict is settled already." * bool(outcome),
            claim=outcome.claim.text if outcome else None,
            answer=outcome.verdict.answer if outcome else None,
            reply=reply.text,
            feed=reply.feed,
            details=about_post(post),
            query_hash=outcome.claim.query_hash if outcome else None,
            round=reply.round,
            record_hash=outcome.record.record_hash if outcome and outcome.record else None,
            item_key=reply.item_key,
        )
        propose(connection, proposal)


def carry_out_replies(ledger: Ledger) -> None:
    for entry in PendingList(ledger).to_carry_out(Kind.REPLY):
        with ledger.write() as connection:
            if entry.state is Standing.APPROVED:
                if close(connection, entry.key, "The reply was released for posting."):
                    end_hold(connection, entry, state=ReplyState.QUEUED, text=entry.final_reply)
            elif close(connection, entry.key, "Nothing was posted."):
                why = f"It was rejected by {entry.decided_by}."
                end_hold(connection, entry, state=ReplyState.WITHHELD, reason=why)
