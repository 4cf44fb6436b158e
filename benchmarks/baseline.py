"""The plain design that the worker is measured against.

One claim at a time: searches in sequence, three judges in parallel, one transaction, its receipt, the reply.
It makes the product's queries and prompts with the product's clients, and stores nothing.
"""

import time
from collections.abc import Iterable
from contextlib import ExitStack, closing

from eth_account import Account

from benchmarks.services import Services
from oracle.chain.committee import Committee, WireVote
from oracle.chain.node import Node
from oracle.chain.rpc import FailoverProvider
from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.evidence import Evidence
from oracle.core.job import Judgement, Outcome
from oracle.core.post import Post
from oracle.core.record import Record
from oracle.evidence.admission import Domains
from oracle.evidence.providers.web import Searxng
from oracle.evidence.queries import queries_for
from oracle.evidence.selection import Budget, best_found
from oracle.extract.rules import RuleExtractor
from oracle.feeds.moltbook import Moltbook
from oracle.feeds.moltbook_api import MoltbookApi
from oracle.feeds.text import ReplyWriter
from oracle.judges.anthropic import AnthropicJudge
from oracle.judges.gemini import GeminiJudge
from oracle.judges.openai import OpenAIJudge
from oracle.judges.panel import JudgePanel
from oracle.pipeline import judge_claim

_JUDGES = {"openai": OpenAIJudge, "gemini": GeminiJudge, "anthropic": AnthropicJudge}
_RECEIPT_POLL_SECONDS = 0.05


class Baseline(ExitStack):
    def __init__(self, services: Services) -> None:
        super().__init__()
        api = MoltbookApi(services.moltbook.base_url, services.moltbook.key, timeout_seconds=20)
        self._feed = Moltbook(self.enter_context(closing(api)), "checks")
        self._extractor = RuleExtractor()
        self._search = Searxng(services.search.url)
        self._panel = JudgePanel(
            [
                _JUDGES[fake.provider](fake.model, api_key=fake.key, base_url=fake.base_url)
                for fake in services.panel.fakes
            ]
        )
        self._node = self.enter_context(closing(Node(FailoverProvider([services.anvil.url]))))
        self._account = Account.from_key(services.anvil.keys[0])
        self._committee = Committee(self._node, services.deployment["committee"])
        self._epoch = self._committee.membership().epoch

    def answer(self, post_ids: Iterable[str]) -> None:
        for post_id in post_ids:
            post = self._feed.read(Post(post_id))
            record = self._judge(self._extractor.extract(post).claim)
            tx_hash = self._settle(record)
            text = ReplyWriter().verdict(Outcome.judged(record), post)
            self._feed.reply(post_id, f"{text}\n\nTransaction: {tx_hash}")

    def _judge(self, claim: Claim) -> Record:
        results = [passage for query in queries_for(claim) for passage in self._search.search(query)]
        distinct = {(passage.url, passage.text): passage for passage in results}
        evidence = Evidence(tuple(best_found(claim, list(distinct.values()), Budget(), Domains())))
        return judge_claim(claim, evidence, self._panel, Rules())

    def _settle(self, record: Record) -> str:
        node, committee, account = self._node, self._committee, self._account
        vote = WireVote.of(Judgement(record, 1).vote)
        signed_votes = committee.sign(account, self._epoch, committee.deadline_with_no_poll(), [vote])
        call = committee.submission([signed_votes])
        signed = account.sign_transaction(
            {
                "chainId": node.chain_id,
                "nonce": node.nonce(account.address),
                "to": call.to,
                "data": call.data,
                "gas": 2 * node.estimate_gas(call, account.address),
                "gasPrice": 2 * node.gas_price_wei(),
            }
        )
        node.broadcast(signed.raw_transaction)
        tx_hash = signed.hash.to_0x_hex()
        while node.receipt(tx_hash) is None:
            time.sleep(_RECEIPT_POLL_SECONDS)
        return tx_hash
