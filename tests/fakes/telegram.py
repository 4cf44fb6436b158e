"""A strict loopback Telegram Bot API. `script` holds answers to give first."""

from tests.fakes.server import LoopbackServer, Response


def refusal(code, description, **parameters):
    body = {"ok": False, "error_code": code, "description": description}
    return Response(body | ({"parameters": parameters} if parameters else {}), code)


class FakeTelegram(LoopbackServer):
    token, chat_id = "123456:AAfake-telegram-token_9f86d081", "-1001234"

    def __init__(self):
        super().__init__()
        self.env = {"TELEGRAM_BOT_TOKEN": self.token}
        self.messages, self.script = [], []
        self.down = False

    def toml(self):
        return f'[telegram]\nchat_id = "{self.chat_id}"\nbase_url = "{self.url}"\n'

    def handle(self, request):
        if self.down:
            return Response("<h1>Bad Gateway</h1>", 502)
        if self.script:
            return self.script.pop(0)
        bot, _, method = request.path.rpartition("/")
        if bot != f"/bot{self.token}":
            return refusal(401, "Unauthorized")
        if method == "getMe":
            return Response({"ok": True, "result": {"username": "verifyme_bot"}})
        if method != "sendMessage":
            return refusal(404, "Not Found")
        body = request.json
        if str(body.get("chat_id")) != self.chat_id:
            return refusal(400, "Bad Request: chat not found")
        if "parse_mode" in body:
            return refusal(400, "Bad Request: can't parse entities")
        if not 0 < len(body["text"].strip().encode("utf-16-le")) <= 2 * 4096:
            return refusal(400, "Bad Request: message is too long")
        self.messages.append(body["text"])
        return Response({"ok": True, "result": {"message_id": len(self.messages)}})
