"""People on a Bluesky server, fake or real. They use plain HTTP, and none of the product's code."""

import re
import secrets

import httpx

from tests.fakes.bluesky import POSTS
from tests.fakes.moltbook import stamp

_CLIENT = httpx.Client(timeout=60)


class User:
    def __init__(self, server, name):
        self._url, self._headers = server.url, {}
        self.handle = f"{name}{secrets.token_hex(3)}.test"
        account = {"handle": self.handle, "email": f"{self.handle}@test.com", "password": "the main password"}
        session = self.send("com.atproto.server.createAccount", **account)
        self.did, self._headers = session["did"], {"Authorization": f"Bearer {session['accessJwt']}"}

    def send(self, method, **body):
        return _answer(_CLIENT.post(f"{self._url}/xrpc/{method}", json=body, headers=self._headers))

    def ask(self, method, **query):
        return _answer(_CLIENT.get(f"{self._url}/xrpc/{method}", params=query, headers=self._headers))

    def app_password(self):
        return self.send("com.atproto.server.createAppPassword", name=secrets.token_hex(4))["password"]

    def write(self, collection, record, **key):
        record = {"$type": collection, "createdAt": stamp(), **record}
        made = self.send(
            "com.atproto.repo.createRecord", repo=self.did, collection=collection, record=record, **key
        )
        return {"uri": made["uri"], "cid": made["cid"], "value": record}

    def post(self, text, *, tags=None, under=None, quoting=None, **fields):
        """`@bot` in the text tags the user `tags`. Links are cut short, as the app does."""
        shown, facets = "", []
        for part in re.split(r"(@bot\b|https://\S+)", text):
            feature = None
            if part == "@bot":
                part, feature = (
                    f"@{tags.handle}",
                    {"$type": "app.bsky.richtext.facet#mention", "did": tags.did},
                )
            elif part.startswith("https://"):
                part, feature = part[8:28] + "...", {"$type": "app.bsky.richtext.facet#link", "uri": part}
            index = {"byteStart": len(shown.encode()), "byteEnd": len((shown + part).encode())}
            facets += [{"index": index, "features": [feature]}] if feature else []
            shown += part
        if under:
            root = under["value"].get("reply", {}).get("root") or ref(under)
            fields["reply"] = {"root": root, "parent": ref(under)}
        if quoting:
            fields["embed"] = {"$type": "app.bsky.embed.record", "record": ref(quoting)}
        return self.write(POSTS, {"text": shown, "facets": facets, **fields})

    def delete(self, post):
        self.send("com.atproto.repo.deleteRecord", repo=self.did, collection=POSTS, rkey=_key(post))

    def block(self, other):
        self.write("app.bsky.graph.block", {"subject": other.did})

    def close_thread(self, post):
        self.write("app.bsky.feed.threadgate", {"post": post["uri"], "allow": []}, rkey=_key(post))

    def records(self, collection=POSTS):
        """Oldest first."""
        listed = self.ask("com.atproto.repo.listRecords", repo=self.did, collection=collection, limit=100)
        return sorted(listed["records"], key=lambda record: record["value"].get("createdAt", ""))

    def replies_to(self, post):
        return [mine for mine in self.records() if mine["value"].get("reply", {}).get("parent") == ref(post)]

    def notifications(self):
        listed = self.ask("app.bsky.notification.listNotifications")["notifications"]
        return [(entry["reason"], entry["uri"]) for entry in listed]


def ref(post):
    return {"uri": post["uri"], "cid": post["cid"]}


def facets_of(post):
    """The target of each link and mention, by the words that a reader would press."""
    data = post["value"]["text"].encode()
    return {
        data[facet["index"]["byteStart"] : facet["index"]["byteEnd"]].decode(): feature.get("uri")
        or feature["did"]
        for facet in post["value"]["facets"]
        for feature in facet["features"]
    }


def _key(post):
    return post["uri"].rpartition("/")[2]


def _answer(response):
    assert response.is_success, response.text
    return response.json()
