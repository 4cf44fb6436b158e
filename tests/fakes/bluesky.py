"""A strict loopback Bluesky server. tests/peers runs the same scenarios against Bluesky's own."""

import hashlib
import itertools
import json
import re
import secrets
import threading
import time
from urllib.parse import parse_qs, urlsplit

import regex

from tests.fakes.moltbook import stamp
from tests.fakes.server import LoopbackServer, Response

POSTS = "app.bsky.feed.post"
_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


def failure(status, error, message="", **headers):
    return Response({"error": error, "message": message or error}, status, headers)


class _Refusal(Exception):
    pass


def _require(holds, error="InvalidRequest", message="", status=400):
    if not holds:
        raise _Refusal(status, error, message)


class FakeBluesky(LoopbackServer):
    """`limits` gives the calls allowed in each window, by "logins", "reads" or "writes".

    `refused` lists each call that went past a limit, or that the real server would wrongly accept.
    """

    def __init__(self):
        super().__init__()
        self.handles, self.records, self.refused = {}, {}, []
        self.limits, self.window_seconds, self.most_per_page = {"logins": 30}, 300, 100
        self.suspended = set()
        self._passwords, self._tokens, self._windows = {}, {}, {}
        self._clock = itertools.count(time.time_ns() // 1000, 1000)
        self._turn = threading.RLock()

    def expire(self, *kinds):
        """Ends each "access" or "refresh" token."""
        self._tokens = {token: held for token, held in self._tokens.items() if held[0] not in kinds}

    def calls(self, method):
        return [request for request in self.requests if request.path.endswith(method)]

    def handle(self, request):
        method = request.path.removeprefix("/xrpc/")
        call = getattr(self, "_" + method.rpartition(".")[2], None)
        if not request.path.startswith("/xrpc/") or not call:
            return Response("Cannot GET", 404)
        is_query = bool(re.search(r"\.(get|list|resolve)", method))
        kind = "logins" if method.endswith("createSession") else "writes" if "Record" in method else "reads"
        with self._turn:
            headers = self._count("reads" if is_query else kind)
            if headers.pop("over", False):
                self.refused.append(f"{method} is over the rate limit")
                return failure(429, "RateLimitExceeded", "Rate Limit Exceeded", **headers)
            try:
                _require(request.method == ("GET" if is_query else "POST"), message="Incorrect HTTP method")
                given = (
                    parse_qs(urlsplit(request.target).query) if is_query else json.loads(request.body or "{}")
                )
                return Response(call(self._caller(request, method), given), 200, headers)
            except _Refusal as refusal:
                return failure(*refusal.args, **headers)

    def _count(self, kind):
        if kind not in self.limits:
            return {}
        reset, used = self._windows.get(kind, (0, 0))
        if time.time() >= reset:
            reset, used = int(time.time()) + self.window_seconds, 0
        self._windows[kind] = reset, used + 1
        left = self.limits[kind] - used - 1
        return {"RateLimit-Remaining": max(0, left), "RateLimit-Reset": reset, "over": left < 0}

    def _caller(self, request, method):
        if method.endswith(("createSession", "createAccount")):
            return None
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        _require(token, "AuthMissing", status=401)
        _require(token in self._tokens, "ExpiredToken", "Token has expired")
        kind, did = self._tokens[token]
        _require((kind == "refresh") == method.endswith("refreshSession"), "InvalidToken")
        _require(did not in self.suspended, "AccountTakedown", "Account has been taken down", 401)
        if kind == "refresh":
            del self._tokens[token]
        return did

    def _createAccount(self, _, given):
        did = f"did:plc:{secrets.token_hex(12)}"
        self.handles[did], self._passwords[did] = given["handle"], {given["password"]}
        return self._refreshSession(did, {})

    def _createAppPassword(self, did, given):
        self._passwords[did].add(password := "-".join(secrets.token_hex(2) for _ in range(4)))
        return {"name": given["name"], "password": password}

    def _createSession(self, _, given):
        did = next((did for did, handle in self.handles.items() if handle == given["identifier"]), None)
        is_right = given["password"] in self._passwords.get(did, ())
        _require(is_right, "AuthenticationRequired", "Invalid identifier or password", 401)
        _require(did not in self.suspended, "AccountTakedown", "Account has been taken down", 401)
        return self._refreshSession(did, {})

    def _refreshSession(self, did, _):
        tokens = {kind: f"eyJ.{kind}.{secrets.token_hex(12)}" for kind in ("access", "refresh")}
        self._tokens |= {token: (kind, did) for kind, token in tokens.items()}
        return {"did": did, "handle": self.handles[did]} | {f"{k}Jwt": v for k, v in tokens.items()}

    def _resolveHandle(self, _, given):
        dids = [did for did, handle in self.handles.items() if [handle] == given["handle"]]
        _require(dids, message="Unable to resolve handle")
        return {"did": dids[0]}

    def _createRecord(self, did, given):
        number = next(self._clock) << 10
        key = "".join(_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))
        return self._putRecord(did, {"rkey": key, **given, "swapRecord": None}, is_ours=False)

    def _putRecord(self, did, given, is_ours=True):
        record, collection = given["record"], given["collection"]
        _require(given["repo"] == did, "AuthenticationRequired", status=401)
        _require(record["$type"] == collection)
        if collection == POSTS:
            self._check_post(given["rkey"], record)
        uri = f"at://{did}/{collection}/{given['rkey']}"
        cid = "bafyrei" + hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:52]
        before = self.records.get(uri, {}).get("cid")
        _require(cid == before or given.get("swapRecord", before) == before, "InvalidSwap")
        if collection == POSTS and is_ours:
            self.refused += self._hidden_faults(did, record)
        self.records[uri] = {"uri": uri, "cid": cid, "value": record, "indexedAt": stamp()}
        return {"uri": uri, "cid": cid}

    def _check_post(self, key, record):
        _require(re.fullmatch(f"[{_DIGITS[:16]}][{_DIGITS}]{{12}}", key), message="Invalid TID")
        text = record["text"]
        _require(len(regex.findall(r"\X", text)) <= 300 and len(text.encode()) <= 3000, message="Too long")
        _require(re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+Z", record["createdAt"]), message="Bad createdAt")
        if "reply" in record:
            _require(all(set(record["reply"][part]) == {"uri", "cid"} for part in ("root", "parent")))

    def _hidden_faults(self, did, record):
        for facet in record.get("facets", ()):
            if (
                not 0
                <= facet["index"]["byteStart"]
                < facet["index"]["byteEnd"]
                <= len(record["text"].encode())
            ):
                yield "a facet is out of range"
        root, parent = (record["reply"][part] for part in ("root", "parent"))
        stored = self.records.get(parent["uri"])
        if not stored or (stored["cid"], _root_of(stored)) != (parent["cid"], root):
            yield "a reply names a wrong parent or root"
        if any(self._blocked(did, _did_in(ref["uri"])) for ref in (root, parent)) or self._gated(root, did):
            yield "a reply goes past a block or a closed thread"

    def _getRecord(self, _, given):
        uri = "at://" + "/".join(given[part][0] for part in ("repo", "collection", "rkey"))
        _require(uri in self.records, "RecordNotFound", f"Could not locate record: {uri}")
        return {key: self.records[uri][key] for key in ("uri", "cid", "value")}

    def _listRecords(self, _, given):
        return {"records": self._of(given["collection"][0], given["repo"][0])[::-1]}

    def _deleteRecord(self, did, given):
        del self.records[f"at://{did}/{given['collection']}/{given['rkey']}"]
        return {}

    def _getPosts(self, did, given):
        _require(0 < len(given["uris"]) <= 25)
        found = (self.records[uri] for uri in given["uris"] if uri in self.records)
        return {"posts": [self._view(post, did) for post in found if self._may_see(post, did)]}

    def _getProfiles(self, did, given):
        def viewer(other):
            blocking = {"blocking": f"at://{did}/app.bsky.graph.block/1"} if self._blocks(did, other) else {}
            return {"blockedBy": self._blocks(other, did), **blocking}

        return {"profiles": [{"did": other, "viewer": viewer(other)} for other in given["actors"]]}

    def _listNotifications(self, did, given):
        limit, start = int(given.get("limit", [50])[0]), int(given.get("cursor", [0])[0])
        _require(1 <= limit <= 100)
        told = [(post, self._reason(post, did)) for post in self._of(POSTS)[::-1]]
        told = [
            (post, reason) for post, reason in told if reason and reason in given.get("reasons", [reason])
        ]
        page = told[start : start + min(limit, self.most_per_page)]
        shown = [
            self._view(post, did) | {"reason": reason, "isRead": True}
            for post, reason in page
            if self._may_see(post, did)
        ]
        return {"notifications": shown} | ({"cursor": str(start + len(page))} if page else {})

    def _reason(self, post, did):
        if _did_in(post["uri"]) == did:
            return None
        features = (feature for facet in post["value"].get("facets", ()) for feature in facet["features"])
        if any(feature.get("did") == did for feature in features):
            return "mention"
        while post and (reply := post["value"].get("reply")):
            if _did_in(reply["parent"]["uri"]) == did:
                return "reply"
            post = self.records.get(reply["parent"]["uri"])
        return None

    def _view(self, post, viewer):
        did = _did_in(post["uri"])
        return {
            "uri": post["uri"],
            "cid": post["cid"],
            "author": {"did": did, "handle": self.handles[did]},
            "record": post["value"],
            "indexedAt": min(post["indexedAt"], post["value"]["createdAt"]),
            "viewer": {"replyDisabled": True} if self._gated(_root_of(post), viewer) else {},
        }

    def _of(self, collection, did=""):
        return [record for uri, record in self.records.items() if f"{did}/{collection}/" in uri]

    def _gated(self, root, did):
        gate = self.records.get(root["uri"].replace(POSTS, "app.bsky.feed.threadgate"))
        return bool(gate) and gate["value"].get("allow") == [] and did != _did_in(root["uri"])

    def _blocks(self, did, other):
        return any(block["value"]["subject"] == other for block in self._of("app.bsky.graph.block", did))

    def _blocked(self, did, other):
        return self._blocks(did, other) or self._blocks(other, did)

    def _may_see(self, post, did):
        return not self._blocked(did, _did_in(post["uri"]))


def _did_in(uri):
    return uri.split("/")[2]


def _root_of(post):
    return post["value"].get("reply", {}).get("root") or {"uri": post["uri"], "cid": post["cid"]}
