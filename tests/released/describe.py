"""Prints what the installed release offers to programs. Its own Python runs this, so it imports no test.

Each line is `KIND THING: FACT`. A fact that starts with `needs` is a demand on the caller.
"""

import asyncio
import dataclasses
import enum
import importlib
import inspect
import io
import json
import os
import re
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path

import typer
from eth_utils.abi import collapse_if_tuple
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from mcp import ClientSession, StdioServerParameters, stdio_client
from pydantic import BaseModel

import oracle
import oracle.beliefs
from oracle.cli.app import build_app as build_command
from oracle.cli.main import run
from oracle.config.settings import Settings, load_config
from oracle.web.app import build_app
from oracle.web.wiring import build_site
from oracle.wiring.ledger import open_ledger

ROOT = Path(oracle.__file__).parent.parent
POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def commands(command, name="verifyme"):
    thing, place = f"command {name}", 0
    yield thing, "exists"
    for parameter in command.params:
        if parameter.param_type_name == "option":
            words = [*parameter.opts, *parameter.secondary_opts]
            takes = "a flag" if parameter.is_flag else "takes a value"
        else:
            words, takes = [f"argument {(place := place + 1)}"], "takes a value"
        for word in words:
            yield thing, f"{word}, {takes}"
            if parameter.multiple or parameter.nargs == -1:
                yield thing, f"{word}, repeats"
            if isinstance(choices := parameter.type_descriptor.annotation, enum.EnumType):
                yield from ((thing, f"{word} = {choice.value}") for choice in choices)
        if parameter.required:
            yield thing, f"needs {words[0]}"
    for child in getattr(command, "commands", ()):
        yield from commands(command.get_command(None, child), f"{name} {child}")


def keys_of(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from keys_of(item, f"{path}.{key}")
        yield from (f"{path}.{key}" for key in value)


def outputs(calls):
    for name, *arguments in calls:
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as printed:
            code = run([*name.split(), *arguments, "--json"])
        yield f"json {name}", f"exits {code}"
        for line in printed.buffer.getvalue().splitlines():
            yield from ((f"json {name}", key) for key in keys_of(json.loads(line)))


def schema_facts(thing, schema, root, *, is_input, path="", above=()):
    """Each object is a thing of its own, so that a new one may make its own demands."""
    if (reference := schema.get("$ref")) and reference not in above:
        target = root
        for step in reference.split("/")[1:]:
            target = target[step]
        yield from schema_facts(thing, target, root, is_input=is_input, path=path, above=(*above, reference))
    here = f"{thing} {path}".strip()
    if "type" in schema and (is_input or schema["type"] != "null"):
        yield here, f"is {schema['type']}"
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield here, f"= {value}"
    if is_input:
        yield from ((here, f"needs {name}") for name in schema.get("required", ()))
    parts = [(path, part) for word in ("anyOf", "oneOf", "allOf") for part in schema.get(word, ())]
    parts += [(f"{path}[]", schema["items"])] if "items" in schema else []
    for name, part in schema.get("properties", {}).items():
        parts.append((f"{path}.{name}", part))
        if not part.keys() & {"type", "$ref", "anyOf"}:
            yield here, f"has {name}"
    for inner, part in parts:
        yield from schema_facts(thing, part, root, is_input=is_input, path=inner, above=above)


def config():
    schema = Settings.model_json_schema()
    return schema_facts("config verifyme.toml", schema, schema, is_input=True)


def routes():
    settings, env = load_config()
    with closing(open_ledger(settings, env)) as ledger:
        found = list(leaves(build_app(build_site(settings, env, ledger)).routes))
    for route in found:
        route.include_in_schema = True  # The pages have addresses that people link to.
    schema = get_openapi(title="routes", version="1", routes=found)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            thing = f"route {method.upper()} {path}"
            yield thing, "exists"
            for parameter in operation.get("parameters", ()):
                name = f"{parameter['in']} {parameter['name']}"
                yield from schema_facts(f"{thing} {name}", parameter["schema"], schema, is_input=True)
                if parameter.get("required"):
                    yield thing, f"needs {name}"
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                yield from schema_facts(f"{thing} {media}", body["schema"], schema, is_input=True)
            for status, answer in operation["responses"].items():
                for body in answer.get("content", {}).values() if status < "300" else ():
                    yield from schema_facts(
                        f"{thing} {status}", body.get("schema", {}), schema, is_input=False
                    )


def leaves(routes):
    for route in routes:
        yield from [route] if isinstance(route, APIRoute) else leaves(route.original_router.routes)


def mcp_tools():
    async def list_tools():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "oracle", "mcp"], env={**os.environ}
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            return (await session.list_tools()).tools

    for tool in asyncio.run(list_tools()):
        yield from schema_facts(f"mcp {tool.name}", tool.input_schema, tool.input_schema, is_input=True)


def signature(thing, function):
    yield thing, "is async" if inspect.iscoroutinefunction(function) else "is called"
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield thing, f"takes {parameter.kind.description}"
            continue
        if parameter.kind in POSITIONAL:
            yield thing, f"takes {parameter.name} at {place}"
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield thing, f"takes {parameter.name}="
        if parameter.default is parameter.empty:
            yield thing, f"needs {parameter.name}"


def members(thing, kind):
    is_ours = [base for base in kind.__mro__ if base.__module__.startswith("oracle")]
    if issubclass(kind, enum.Enum):
        yield from ((thing, f"{member.name} = {member.value}") for member in kind)
    elif issubclass(kind, Exception):
        yield from ((thing, f"is caught as {base.__name__}") for base in kind.__mro__[:-2])
    elif not getattr(kind, "_is_protocol", False):
        yield from signature(thing, kind)
    names = {name for base in is_ours for name in (*vars(base), *vars(base).get("__annotations__", ()))}
    if issubclass(kind, BaseModel):
        names -= set(dir(BaseModel))
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    for name in names:
        if name.startswith("_") and name not in ("__enter__", "__aenter__"):
            continue
        yield thing, f"has {name}"
        if getattr(kind, "_is_protocol", False):
            yield thing, f"needs {name}"
        if inspect.isroutine(member := getattr(kind, name, None)):
            yield from signature(f"{thing}.{name}", member)


def names(also):
    """`also` are those that earlier docs used, which today's docs need not mention."""
    public = {f"{module.__name__}.{name}" for module in (oracle, oracle.beliefs) for name in module.__all__}
    yield from ((f"python {name}", "is in __all__") for name in public)
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for module, imported in re.findall(r"^from (oracle\S*) import (.+)$", page.read_text("utf-8"), re.M):
            public |= {f"{module}.{name}" for name in imported.split(", ")}
    for name in public | set(also):
        module, _, attribute = name.rpartition(".")
        value = getattr(importlib.import_module(module), attribute)
        yield f"python {name}", "is imported"
        yield from (members if inspect.isclass(value) else signature)(f"python {name}", value)


def contracts():
    def types(values):
        return ",".join(
            collapse_if_tuple(value) + " indexed" * value.get("indexed", False) for value in values
        )

    for artifact in (ROOT / "oracle").rglob("artifacts/*.json"):
        for entry in json.loads(artifact.read_text("utf-8"))["abi"]:
            call = f"{entry['type']} {entry.get('name', '')}({types(entry.get('inputs', ()))})"
            gives = f" -> ({types(entry['outputs'])})" if entry.get("outputs") else ""
            yield f"contract {artifact.stem}", f"{call} {entry.get('stateMutability', '')}".strip() + gives
    # Other contracts import these files, and an ABI shows neither an enum's numbers nor a constant.
    for source in ROOT.glob("contracts/src/I*.sol"):
        thing, text = f"contract {source.name}", re.sub(r"//.*", "", source.read_text("utf-8"))
        for declared in re.findall(
            r"\b(?:interface|function|event|error|struct) \w+|\bconstant \w+ = \w+", text
        ):
            yield thing, declared
        for name, cases in re.findall(r"enum (\w+) \{(.*?)\}", text, re.S):
            yield from ((thing, f"{name}.{case.strip()} = {at}") for at, case in enumerate(cases.split(",")))


def main():
    asked = json.load(sys.stdin)
    command = typer.main.get_command(build_command())
    parts = (commands(command), outputs(asked["calls"]), config(), routes(), mcp_tools(), contracts())
    facts = {f"{thing}: {fact}\n" for part in (*parts, names(asked["names"])) for thing, fact in part}
    sys.stdout.write("".join(sorted(facts)))


if __name__ == "__main__":
    main()
