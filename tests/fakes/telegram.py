"""A strict loopback Telegram Bot API. `script` holds answers to give first."""

import itertools
import threading

from tests.fakes.server import LoopbackServer, Response

BOT = {"id": 123456, "is_bot": True, "first_name": "VerifyMe", "username": "verifyme_bot"}


def refusal(code, description, **parameters):
    body = {"ok": False, "error_code": code, "description": description}
    return Response(body | ({"parameters": parameters} if parameters else {}), code)


def result(value):
    return Response({"ok": True, "result": value})


class FakeTelegram(LoopbackServer):
    """`messages` are the texts as they were sent, and `chat` the messages as they now stand, by id.

    `toasts` are the answers to presses. With `presses_expired`, Telegram takes none.
    """

    token, chat_id = "123456:AAfake-telegram-token_9f86d081", "-1001234"

    def __init__(self):
        super().__init__()
        self.env = {"TELEGRAM_BOT_TOKEN": self.token}
        self.messages, self.script, self.chat, self.updates, self.toasts = [], [], {}, [], []
        self.down = self.has_webhook = self.presses_expired = False
        self.update_ids = itertools.count(5000)
        self._polling, self._arrived = threading.Lock(), threading.Event()

    def toml(self):
        return f'[telegram]\nchat_id = "{self.chat_id}"\nbase_url = "{self.url}"\n'

    def last_with(self, text):
        return [message for message in list(self.chat.values()) if text in message["text"]][-1]

    def buttons(self, message):
        rows = message.get("reply_markup", {}).get("inline_keyboard", [])
        return {button["text"]: button["callback_data"] for row in rows for button in row}

    def press(self, message, label, user, chat_id=None):
        shown = message | {"chat": {"id": int(chat_id or self.chat_id)}}
        press = {"id": f"press-{len(self.requests)}", "from": _user(user), "message": shown}
        self._add(callback_query=press | {"chat_instance": "1", "data": self.buttons(message)[label]})

    def reply(self, message, text, user, chat_id=None):
        chat = {"id": int(chat_id or self.chat_id)}
        self._add(message={"from": _user(user), "chat": chat, "text": text, "reply_to_message": message})

    def handle(self, request):
        if self.down:
            return Response("<h1>Bad Gateway</h1>", 502)
        if self.script:
            return self.script.pop(0)
        bot, _, method = request.path.rpartition("/")
        if bot != f"/bot{self.token}":
            return refusal(401, "Unauthorized")
        match method:
            case "getMe":
                return result(BOT)
            case "sendMessage":
                return self._refuse_message(request.json) or self._send(request.json)
            case "editMessageText":
                return self._refuse_message(request.json) or self._edit(request.json)
            case "answerCallbackQuery":
                return self._toast(request.json)
            case "getUpdates":
                return self._get_updates(request.json)
        return refusal(404, "Not Found")

    def _add(self, **update):
        self.updates.append({"update_id": next(self.update_ids), **update})
        self._arrived.set()

    def _refuse_message(self, body):
        if str(body.get("chat_id")) != self.chat_id:
            return refusal(400, "Bad Request: chat not found")
        if "parse_mode" in body:
            return refusal(400, "Bad Request: can't parse entities")
        if not 0 < len(body["text"].strip().encode("utf-16-le")) <= 2 * 4096:
            return refusal(400, "Bad Request: message is too long")
        if any(not 0 < len(data.encode()) <= 64 for data in self.buttons(body).values()):
            return refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        return None

    def _send(self, body):
        self.messages.append(body["text"])
        return self._show(len(self.messages), body)

    def _edit(self, body):
        if (message := self.chat.get(body["message_id"])) is None:
            return refusal(400, "Bad Request: message to edit not found")
        if (message["text"], self.buttons(message)) == (body["text"], self.buttons(body)):
            return refusal(400, "Bad Request: message is not modified")
        return self._show(body["message_id"], body)

    def _show(self, number, body):
        message = {"message_id": number, "from": BOT, "chat": {"id": int(self.chat_id)}, "text": body["text"]}
        self.chat[number] = message | ({"reply_markup": body["reply_markup"]} if self.buttons(body) else {})
        return result(self.chat[number])

    def _toast(self, body):
        if self.presses_expired:
            return refusal(400, "Bad Request: query is too old and response timeout expired")
        if len(body["text"]) > 200:
            return refusal(400, "Bad Request: MESSAGE_TOO_LONG")
        self.toasts.append(body["text"])
        return result(True)

    def _get_updates(self, body):
        if self.has_webhook:
            return refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        if not self._polling.acquire(blocking=False):
            return refusal(409, "Conflict: terminated by other getUpdates request")
        try:
            self._arrived.clear()
            while self.updates and self.updates[0]["update_id"] < body.get("offset", 0):
                self.updates.pop(0)
            if not self.updates:
                self._arrived.wait(min(body.get("timeout", 0), 0.5))
            return result(self.updates[:100])
        finally:
            self._polling.release()


def _user(number):
    return {"id": number, "is_bot": False, "first_name": "Editor", "username": f"editor{number}"}
