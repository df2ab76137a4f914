"""What the results of a user's object depend on, for the key of its stored units.

The code is taken from memory, not from its files: a notebook has none, and a file may have been edited
since it was imported.
"""

import dis
import hashlib
import importlib
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import (
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from ._worker import is_own_file, package_versions

# What Python notes on a class, and which says nothing of what it does.
_BOOKKEEPING = {
    "__doc__",
    "__firstlineno__",
    "__slotnames__",
    "__annotations__",
    "__dataclass_fields__",
    "__dataclass_params__",
    "_abc_impl",
    "__annotate_func__",
    "__annotations_cache__",
}


def _all_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _all_code(constant)


class _Digester(pickle.Pickler):
    """Pickles into a hash, with the user's classes, functions and modules by their content."""

    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        super().__init__(SimpleNamespace(write=self.digest.update), protocol=4)
        self.modules: set[str] = set()
        self.files: set[Path] = set()
        self.seen: dict[int, tuple[int, Any]] = {}

    def _is_own(self, name: str) -> bool:
        file = getattr(sys.modules.get(name), "__file__", None)
        own = is_own_file(file) if file else name == "__main__" or name not in sys.modules
        if not own:
            self.modules.add(name)
        elif file and Path(file).is_file():
            self.files.add(Path(file))
        return own

    def _function(self, function: FunctionType) -> list[Any]:
        steps = [step for code in _all_code(function.__code__) for step in dis.get_instructions(code)]
        used = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        content: list[Any] = [
            function.__code__,
            function.__defaults__,
            function.__kwdefaults__,
            [cell.cell_contents for cell in function.__closure__ or ()],
            {name: function.__globals__[name] for name in sorted(used & function.__globals__.keys())},
        ]
        for step in steps:
            if step.opname == "IMPORT_NAME":
                with suppress(ImportError, ValueError):
                    content.append(importlib.import_module(step.argval))
                if function.__globals__.get("__package__"):  # the import may be relative
                    with suppress(ImportError):
                        content.append(
                            importlib.import_module("." + step.argval, function.__globals__["__package__"])
                        )
        return content

    def _content(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType):
            names = vars(thing) if self._is_own(thing.__name__) else {}
            return thing.__name__, {name: value for name, value in names.items() if not name.startswith("__")}
        if not self._is_own(thing.__module__):
            return thing.__module__, thing.__qualname__, getattr(thing, "__wrapped__", None)
        if isinstance(thing, FunctionType):
            return self._function(thing)
        return (
            thing.__qualname__,
            thing.__bases__,
            {
                name: value
                for name, value in vars(thing).items()
                if name not in _BOOKKEEPING
                and not isinstance(value, (GetSetDescriptorType, MemberDescriptorType))
            },
        )

    def persistent_id(self, thing: Any) -> Any:
        """What stands for a thing that pickle would only name, refuse, or write in no fixed way."""
        if type(thing) is str:  # pickle tells equal texts apart by where they lie
            return thing.encode(errors="surrogatepass")
        if type(thing) in (set, frozenset):
            return sorted(thing, key=repr)
        if isinstance(thing, CodeType):
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames
        if isinstance(thing, (staticmethod, classmethod)):
            return [thing.__func__]
        if isinstance(thing, (property, cached_property)):
            return [getattr(thing, name, None) for name in ("fget", "fset", "func")]
        if callable(thing) and not isinstance(thing, (type, FunctionType)) and hasattr(thing, "__wrapped__"):
            return [thing.__wrapped__]
        if not isinstance(thing, (type, FunctionType, ModuleType)):
            return None
        if id(thing) in self.seen:
            return self.seen[id(thing)][0]
        self.seen[id(thing)] = len(self.seen), thing
        return [self._content(thing)]


def fingerprint(recipe: Any) -> tuple[str, dict[str, str], dict[str, str]]:
    """A checksum, those of the source files, and the versions of the packages.

    Raises whatever pickle raises if the object holds something that cannot be written down.
    """
    digester = _Digester()
    digester.dump(recipe)
    packages = package_versions(digester.modules)
    digester.dump(packages)
    files = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in sorted(digester.files)}
    return digester.digest.hexdigest(), files, packages
