"""Loads only the part of a provider's SDK that is used.

These SDKs are generated, and their packages import thousands of modules only to offer their names, which
would be half the time of a `check`. Here such a name is imported when it is first asked for. Only the
command does this: a program that imports `oracle` finds the SDKs as they are.
"""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

# eth-account needs one constant of the last, which would work out a pairing table as it loads.
_PACKAGES = re.compile(r"(?:anthropic|openai)(?:\.(?:types|resources)(?:\.\w+)*)?|py_ecc\.bls12_381")
# Parsing the source with `ast` would take back much of the time saved.
_OFFER = re.compile(r"^from (\.[\w.]+) import (?:\(([^()]*)\)|([\w, ]+))", re.MULTILINE)
_NAME = re.compile(r"(\w+)(?: as (\w+))?")


def defer_sdk_imports() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if _PACKAGES.fullmatch(name) else None
        if spec and spec.origin and spec.origin.endswith("__init__.py"):
            spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        offered = {
            alias or name: (source, name)
            for source, several, one in _OFFER.findall(self.get_source(self.name) or "")
            for name, alias in _NAME.findall(several or one)
        }

        def load(wanted: str) -> object:
            if wanted in offered:
                source, name = offered[wanted]
                setattr(module, wanted, getattr(import_module(source, self.name), name))
            elif PathFinder.find_spec(wanted, module.__path__):
                import_module(f".{wanted}", self.name)
            elif wanted.startswith("__") and wanted != "__all__":
                raise AttributeError(wanted)
            else:
                # The package makes this name in some other way, so it loads as it was written to.
                del vars(module)["__getattr__"]
                SourceFileLoader.exec_module(self, module)
            return getattr(module, wanted)

        vars(module)["__getattr__"] = load
