"""Which classes a .fight file may hold, and the names that they have there."""

import pkgutil
import sys
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from importlib import import_module
from itertools import takewhile
from typing import Any

from pydantic import BaseModel

from engine.fight.ruleset import RuleSet

_PACKAGES = ("engine.space", "engine.scenario", "engine.fight", "engine.rules.common")


class Unknown(Exception):
    """A class or field that is not in this version of the program."""


class SavedClasses:
    """The frozen dataclasses and models of the engine, and of a rule set and those that it builds on.

    A name includes its module, so a new namesake never takes it over.
    """

    def __init__(self, rules: type[RuleSet]) -> None:
        modules = (sys.modules[kind.__module__] for kind in rules.__mro__ if issubclass(kind, RuleSet))
        self._packages = {*_PACKAGES, *(module.__package__ or module.__name__ for module in modules)}
        self._names: dict[type, str] = {}
        self._kinds: dict[str, type] = {}

    def name_of(self, kind: type) -> str:
        if kind not in self._names:
            if self._at(kind.__module__, kind.__name__) is not kind:
                raise TypeError(f"A {kind.__module__}.{kind.__qualname__} cannot be saved")
            self._names[kind] = _name(kind)
        return self._names[kind]

    def named(self, name: str) -> type:
        """Raises Unknown."""
        if name not in self._kinds:
            module, _, bare = name.rpartition(".")
            self._kinds[name] = (
                self._at(f"engine.{module}", bare) or self._at(module, bare) or self._moved(name)
            )
        return self._kinds[name]

    def _at(self, module: str, name: str) -> type | None:
        """What that module has under that name, even if it only imports it."""
        kind = getattr(sys.modules.get(module), name, None) if self._holds(module) else None
        return kind if isinstance(kind, type) and self._holds(kind.__module__) and _is_frozen(kind) else None

    def _holds(self, module: str) -> bool:
        return any(f"{module}.".startswith(f"{package}.") for package in self._packages)

    def _moved(self, name: str) -> type:
        """The namesake that is nearest to where it was, if there is no doubt which that is."""
        parts = name.split(".")

        def nearness(kind: type) -> int:
            pairs = zip(parts, _name(kind).split("."), strict=False)
            return len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])

        namesakes = {kind for module in self._modules if (kind := self._at(module, parts[-1]))}
        nearest = [kind for kind in namesakes if nearness(kind) == max(map(nearness, namesakes))]
        if len(nearest) != 1:
            raise Unknown(name)
        return nearest[0]

    @cached_property
    def _modules(self) -> list[str]:
        """All of them, so that what is found does not depend on what happens to have been imported."""
        names = [*self._packages]
        for package in self._packages:
            for module in pkgutil.walk_packages(
                getattr(import_module(package), "__path__", []), f"{package}."
            ):
                if not module.name.endswith("__main__"):
                    with suppress(ImportError):
                        names.append(import_module(module.name).__name__)
        return names


@cache
def fields_of(kind: Any) -> tuple[str, ...]:
    if issubclass(kind, BaseModel):
        return tuple(kind.model_fields)
    return tuple(each.name for each in fields(kind) if each.init)


def _name(kind: type) -> str:
    return f"{kind.__module__.removeprefix('engine.')}.{kind.__name__}"


def _is_frozen(kind: type) -> bool:
    if issubclass(kind, BaseModel):
        return bool(kind.model_config.get("frozen"))
    return is_dataclass(kind) and bool(kind.__dataclass_params__.frozen)  # type: ignore[attr-defined]
