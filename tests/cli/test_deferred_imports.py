import subprocess
import sys

PROGRAM = """
import sys
from oracle.cli.deferred_imports import defer_sdk_imports

defer_sdk_imports()
from openai import OpenAI

OpenAI(api_key="key").chat.completions
assert "openai.types.chat.chat_completion" in sys.modules
assert "openai.types.eval_create_params" not in sys.modules

import openai

assert openai.types.Model.__module__ == "openai.types.model"
assert "OpenAI" in openai.__all__, "A name that no import gives comes from the package's own code."
assert not hasattr(openai, "no_such_name")
"""


def test_an_sdk_loads_only_what_is_used_and_still_offers_every_name():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
