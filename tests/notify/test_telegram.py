from contextlib import closing

import pytest

from oracle.core.errors import ConfigError, OutageError
from oracle.notify.telegram import Telegram, split_message
from tests.fakes.telegram import FakeTelegram, refusal


@pytest.fixture
def fake():
    with FakeTelegram() as server:
        yield server


def send(fake, text, token=FakeTelegram.token, chat_id=FakeTelegram.chat_id):
    with closing(Telegram(fake.url, token, chat_id, timeout_seconds=30)) as telegram:
        for part in split_message(text):
            telegram.send(part)


def test_a_long_message_arrives_whole_in_parts_that_fit(fake):
    text = "\n\n".join(["a_b *c* <d>", "🦞" * 5000, "word " * 1000 + "end"])
    send(fake, text)
    assert "".join("".join(fake.messages).split()) == "".join(text.split())


def test_a_rate_limit_is_waited_out_and_a_moved_chat_is_followed(fake):
    fake.script = [
        refusal(429, "Slow down", retry_after=0),
        refusal(400, "Moved", migrate_to_chat_id=-1001234),
    ]
    send(fake, "Hello", chat_id="-5")
    assert fake.messages == ["Hello"]


def test_errors_name_the_fix_and_never_the_token(fake):
    with pytest.raises(ConfigError, match="TELEGRAM_BOT_TOKEN") as wrong_token:
        send(fake, "Hello", token="999:not-the-token")
    with pytest.raises(ConfigError, match=r"chat not found.*telegram\.chat_id"):
        send(fake, "Hello", chat_id="7")
    fake.down = True
    with pytest.raises(OutageError) as outage:
        send(fake, "Hello")
    assert "not-the-token" not in str(wrong_token.value)
    assert fake.token not in str(outage.value)
