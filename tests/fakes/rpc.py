"""A JSON-RPC proxy that stands before a node and goes wrong on demand."""

import random
import threading

from tests.fakes.anvil import post_json
from tests.fakes.server import LoopbackServer, Response


class RpcProxy(LoopbackServer):
    """Give `url` to the client. A fault is `fault(proxy, call)`, giving what `handle` gives.

    `on(method, fault)` sets one for the next call of a method, and `failure_rate` draws them by chance.
    """

    def __init__(self, node_url, *, failure_rate=0.0, seed=0):
        super().__init__()
        self.node_url = node_url
        self.failure_rate = failure_rate
        self.faults_served = 0
        self._random = random.Random(seed)
        self._planned = []
        self._turn = threading.Lock()

    def on(self, method, fault, times=1):
        """`method` None matches every call, and `times` None never runs out."""
        with self._turn:
            self._planned.append([method, fault, times])

    def heal(self):
        with self._turn:
            self._planned.clear()
            self.failure_rate = 0.0

    def calls(self, method):
        """The parameters of each call of a method so far."""
        return [request.json["params"] for request in self.requests if request.json["method"] == method]

    def forward(self, call):
        return Response(post_json(self.node_url, call))

    def handle(self, request):
        call = request.json
        with self._turn:
            fault = self._next_fault(call["method"])
            self.faults_served += fault is not None
        return fault(self, call) if fault else self.forward(call)

    def _next_fault(self, method):
        for plan in self._planned:
            wanted, fault, times = plan
            if wanted in (None, method) and times != 0:
                plan[2] = times and times - 1
                return fault
        if self._random.random() < self.failure_rate:
            return self._random.choice((server_error, drop_request, lose_answer))
        return None


def server_error(proxy, call):
    return Response("<h1>Bad Gateway</h1>", 502, {"Retry-After": "0"})


def drop_request(proxy, call):
    return None


def lose_answer(proxy, call):
    proxy.forward(call)


def hang(proxy, call):
    proxy.hang()


def answer(result):
    """Give this result without asking the node."""
    return lambda proxy, call: Response({"jsonrpc": "2.0", "id": call["id"], "result": result})


def refuse(message, code=-32000):
    error = {"code": code, "message": message}
    return lambda proxy, call: Response({"jsonrpc": "2.0", "id": call["id"], "error": error})


def before(action):
    """Do something to the chain, and then pass the call on."""

    def fault(proxy, call):
        action()
        return proxy.forward(call)

    return fault


def after(action):
    """Pass the call on, and do something to the chain before the answer goes back."""

    def fault(proxy, call):
        response = proxy.forward(call)
        action()
        return response

    return fault
