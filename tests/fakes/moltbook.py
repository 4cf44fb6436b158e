"""A strict loopback Moltbook: it enforces the documented limits, sets challenges and suspends."""

import datetime
import json
import random
import re
import threading
import time
import uuid

from tests.fakes.server import LoopbackServer, Response

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"
_SUMS = (
    ("A lobster claw pulls with {} newtons and gains {}, what is the total?", lambda a, b: a + b),
    ("One claw has {} newtons and the other has {}, total force?", lambda a, b: a + b),
    ("The lobster crawls at {} centimeters per second and slows by {}, new speed?", lambda a, b: a - b),
    ("Each claw exerts {} newtons, umm the force is multiplied by {}, how much?", lambda a, b: a * b),
    ("A lobster swims {} meters in {} seconds, what is the speed?", lambda a, b: a / b),
)


def spelled(number):
    if number < 20:
        return _SMALL.split()[number]
    return _TENS.split()[number // 10] + (f" {spelled(number % 10)}" if number % 10 else "")


def puzzle(chance, sums=_SUMS):
    """A challenge and its answer."""
    wording, operation = chance.choice(sums)
    first, second = chance.randint(2, 99), chance.randint(2, 99)
    garbled = ""
    for at, letter in enumerate(wording.format(spelled(first), spelled(second))):
        garbled += letter.upper() if at % 2 else letter.lower()
        if letter.isalpha():
            garbled += chance.choices(["", letter, chance.choice("^]/[-"), " "], [80, 8, 10, 2])[0]
    return garbled, f"{operation(first, second):.2f}"


def plain_puzzle(chance):
    """One that names its operation, so that a worker has no cause to ask a judge about it."""
    return puzzle(chance, [entry for entry in _SUMS if "the other has" not in entry[0]])


def stamp(seconds_ago=0):
    moment = datetime.datetime.now(datetime.UTC) - datetime.timedelta(seconds=seconds_ago)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def failure(status, error, **more):
    return Response({"success": False, "error": error, **more}, status)


class FakeMoltbook(LoopbackServer):
    """`limits=False` lifts the rate limits. `refused` lists each request that broke a rule.

    With `merges_repeats=False`, the same text sent twice makes two comments, so that a test can see it.
    """

    key, name = "moltbook_sk_fake_7c4a8d09ca3762af", "verifier"

    def __init__(self, *, limits=True, merges_repeats=True):
        super().__init__()
        self.base_url = f"{self.url}/api/v1"
        self.env = {"MOLTBOOK_API_KEY": self.key}
        self.posts, self.comments, self.refused, self.challenges = {}, [], [], {}
        self.answers = []
        self.per_minute = {"GET": 60, "POST": 30} if limits else None
        self.window_seconds = 60
        self.cooldown_seconds, self.per_day = (20, 50) if limits else (0, None)
        self.merges_repeats = merges_repeats
        self.age_seconds = 10 * 86_400
        self.is_claimed = True
        self.suspended_until = None
        self.set_challenge = plain_puzzle
        self._windows = {}
        self._chance = random.Random(1)
        self._turn = threading.RLock()

    def toml(self, **settings):
        lines = {"provider": "moltbook", "base_url": self.base_url, "submolt": "checks"} | settings
        return "[feed]\n" + "".join(f"{name} = {_toml(value)}\n" for name, value in lines.items())

    def post(self, content, author="reader", seconds_ago=0, **fields):
        post = {
            "id": str(uuid.uuid4()),
            "title": "",
            "content": content,
            "author_id": f"id-{author}",
            "author": {"id": f"id-{author}", "name": author},
            "submolt": {"name": "checks"},
            "is_locked": False,
            "is_deleted": False,
            "created_at": stamp(seconds_ago),
        } | fields
        with self._turn:
            self.posts[post["id"]] = post
        return post["id"]

    def answer(self, comment, content, author="reader"):
        """Someone else writes under one of our comments."""
        where = {"id": str(uuid.uuid4()), "post_id": comment["post_id"], "parent_id": comment["id"]}
        self.answers.append(where | {"content": content, "author": {"name": author}, "created_at": stamp()})

    def replies(self, post_id):
        return [comment["content"] for comment in self.comments if comment["post_id"] == post_id]

    def handle(self, request):
        with self._turn:
            path = request.path.removeprefix("/api/v1")
            if (request.method, path) == ("POST", "/agents/register"):
                agent = {"api_key": self.key, "claim_url": f"{self.url}/claim/{request.json['name']}"}
                return Response({"success": True, "agent": agent}, 201)
            if request.headers.get("Authorization") != f"Bearer {self.key}":
                return failure(401, "Authentication required", hint=request.headers.get("Authorization"))
            headers = self._count(request.method) if self.per_minute else {}
            if "Retry-After" in headers:
                response = self._too_many(headers["Retry-After"])
            else:
                response = self._route(request, path)
            response.headers |= headers
            if response.status in (403, 429):
                self.refused.append(response.body)
            return response

    def _count(self, method):
        reset, used = self._windows.get(method, (0, 0))
        if time.time() >= reset:
            reset, used = int(time.time()) + self.window_seconds, 0
        self._windows[method] = reset, used + 1
        left = self.per_minute[method] - used - 1
        headers = {"X-RateLimit-Remaining": max(0, left), "X-RateLimit-Reset": reset}
        return headers | ({"Retry-After": int(reset - time.time()) + 1} if left < 0 else {})

    def _too_many(self, seconds):
        body = {"statusCode": 429, "message": "Rate limit exceeded", "retry_after_seconds": seconds}
        return Response(body, 429, {"Retry-After": seconds})

    def _route(self, request, path):
        found = re.fullmatch(r"/posts/([^/]+)(/comments)?", path)
        match request.method, path:
            case "GET", "/agents/me":
                agent = {"id": f"id-{self.name}", "name": self.name, "created_at": stamp(self.age_seconds)}
                return Response({"success": True, "agent": agent})
            case "GET", "/agents/status":
                return Response({"status": "claimed" if self.is_claimed else "pending_claim"})
            case "GET", "/agents/me/comments":
                return _page("comments", self.comments[::-1], request, 20)
            case "GET", "/posts":
                return self._list(request)
            case "POST", "/verify":
                return self._verify(request.json)
        post = self.posts.get(found[1]) if found else None
        if post is None:
            return failure(404, "Not found")
        if not found[2]:
            return Response({"success": True, "post": post})
        if request.method == "POST":
            return self._comment(post, request.json)
        return _page("comments", self._thread(post["id"], None), request, int(request.query.get("limit", 35)))

    def _list(self, request):
        if request.query.get("submolt") != "checks":
            return failure(404, "Submolt not found")
        if request.query.get("sort") != "new" or int(request.query.get("limit", 25)) > 25:
            return failure(400, "Bad sort or limit")
        newest_first = sorted(self.posts.values(), key=lambda post: post["created_at"])[::-1]
        cut = [post | {"content": post["content"] and post["content"][:500]} for post in newest_first]
        return _page("posts", cut, request, int(request.query.get("limit", 25)))

    def _thread(self, post_id, parent_id):
        return [
            comment | {"is_spam": False, "replies": self._thread(post_id, comment["id"])}
            for comment in [*self.comments, *self.answers]
            if (comment["post_id"], comment["parent_id"]) == (post_id, parent_id)
        ]

    def _comment(self, post, body):
        if self.suspended_until and self.suspended_until > stamp():
            message = f"Agent is suspended until {self.suspended_until}. Reason: Auto-mod"
            return Response({"statusCode": 403, "message": message}, 403)
        if not self.is_claimed:
            return failure(401, "Authentication required")
        if post["is_locked"]:
            return failure(403, "This post is locked")
        if set(body) - {"content", "parent_id"} or not all(body.values()):
            return failure(400, "Bad comment")
        for earlier in self.comments:
            if earlier["content"] == body["content"] and earlier["post_id"] != post["id"]:
                self.suspended_until = stamp(-86_400)
                return self._comment(post, body)
            if earlier["content"] == body["content"] and self.merges_repeats:
                message = "You already said this on this post!"
                return Response({"success": True, "message": message, "comment": earlier}, 201)
        if self.per_day and len(self.comments) >= self.per_day:
            return self._too_many(86_400)
        if self.comments and (wait := self.comments[-1]["at"] + self.cooldown_seconds - time.time()) > 0:
            return self._too_many(int(wait) + 1)
        comment = {
            "id": str(uuid.uuid4()),
            "post_id": post["id"],
            "parent_id": body.get("parent_id"),
            "content": body["content"],
            "author": {"name": self.name},
            "verification_status": "pending",
            "at": time.time(),
        }
        self.comments.append(comment)
        if (
            all(other["verification_status"] != "verified" for other in self.comments[-11:])
            and self.comments[10:]
        ):
            self.suspended_until = stamp(-86_400)
        text, answer = self.set_challenge(self._chance)
        code = f"moltbook_verify_{uuid.uuid4().hex}"
        self.challenges[code] = comment, answer
        challenge = {"verification_code": code, "challenge_text": text, "expires_at": stamp(-300)}
        return Response({"success": True, "comment": comment | {"verification": challenge}}, 201)

    def _verify(self, body):
        if body.get("verification_code") not in self.challenges:
            return failure(404, "Unknown code")
        comment, answer = self.challenges[body["verification_code"]]
        if comment["verification_status"] != "pending":
            return failure(409, "Code already used")
        comment["verification_status"] = "verified" if body["answer"] == answer else "failed"
        if body["answer"] != answer:
            return Response({"statusCode": 400, "message": "Incorrect answer"}, 400)
        return Response({"success": True, "content_id": comment["id"]})


def _page(key, rows, request, size):
    start = int(request.query.get("cursor", 0))
    more = {"has_more": True, "next_cursor": str(start + size)} if rows[start + size :] else {}
    return Response({"success": True, key: rows[start : start + size], "has_more": False} | more)


def _toml(value):
    return json.dumps(value, default=str)
