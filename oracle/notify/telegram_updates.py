"""What people do in the chat, read from the Bot API's updates."""

from dataclasses import dataclass
from typing import Any

from oracle.core.text import one_line


@dataclass(frozen=True, slots=True)
class User:
    """Only the id is sure: people choose their names, and can change them."""

    id: int
    name: str

    def __str__(self) -> str:
        return f"{one_line(self.name, 40)} (Telegram user {self.id})"


@dataclass(frozen=True, slots=True)
class Press:
    id: str
    user: User
    data: str


@dataclass(frozen=True, slots=True)
class Said:
    """A reply to one of the bot's messages, whose text is `answers`."""

    user: User
    text: str
    answers: str


def read_update(update: dict[str, Any], chat_id: str, bot_id: str) -> Press | Said | None:
    """None for whatever is from another chat, or is not meant for the bot."""
    match update:
        case {
            "callback_query": {
                "id": str(id),
                "from": {"id": int()} as sender,
                "data": str(data),
                "message": {"chat": dict(chat)},
            }
        } if _is_named(chat, chat_id):
            return Press(id, _user(sender), data)
        case {
            "message": {
                "from": {"id": int()} as sender,
                "chat": dict(chat),
                "text": str(text),
                "reply_to_message": {"from": {"id": int(author)}, "text": str(answers)},
            }
        } if _is_named(chat, chat_id) and str(author) == bot_id:
            return Said(_user(sender), text, answers)
    return None


def _is_named(chat: dict[str, Any], chat_id: str) -> bool:
    """A public chat can be configured by its @name."""
    return chat_id.lower() in (str(chat.get("id")), f"@{chat.get('username', '')}".lower())


def _user(sender: Any) -> User:
    username = sender.get("username")
    return User(sender["id"], f"@{username}" if username else str(sender.get("first_name", "")))
