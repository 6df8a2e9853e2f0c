"""The entries of the libraries: the game's own, and the user's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.play.session import Session
from app.ui.folders import library_folder
from app.ui.forms import Presets
from engine.editing.library import SECTIONS, UserLibrary, nested_model, with_all_fields
from engine.fight.actions.ruleset import RuleSet, rule_set_of
from engine.scenario.problems import BadFile
from engine.scenario.wording import sentence


@dataclass(frozen=True)
class Creature:
    name: str
    fields: dict[str, Any]
    """Those of a token."""
    icon: str = "account"
    is_own: bool = False
    portrait: bytes | None = None
    notes: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} (yours)" if self.is_own else self.name

    @property
    def role(self) -> str:
        """The first sentence of its notes, such as "Elite brute"."""
        return self.notes.partition(".")[0]

    @property
    def pictures(self) -> dict[str, bytes]:
        return {self.fields["portrait"]: self.portrait} if self.portrait else {}


def own_library(draft: Session) -> UserLibrary:
    return UserLibrary(library_folder(), type(rule_set_of(draft.situation)))


def own_sections(draft: Session) -> dict[str, dict[str, Any]]:
    return _sections(own_library(draft), draft.refuse)


def _sections(library: UserLibrary, complain: Callable[[str], object]) -> dict[str, dict[str, Any]]:
    try:
        return library.read()
    except BadFile as error:
        complain(str(error))
        return {section: {} for section in SECTIONS}


def creatures_for(rules: type[RuleSet], complain: Callable[[str], object]) -> list[Creature]:
    """The designer's own creatures, and then the game's."""
    library, creatures = UserLibrary(library_folder(), rules), []
    for name, entry in _sections(library, complain)["creatures"].items():
        fields = {**entry["token"], "sheet": entry["sheet"]}
        if (portrait := library.read_portrait(fields.get("portrait", ""))) is None:
            fields.pop("portrait", None)
        icon, notes = fields.get("icon") or "account", entry["sheet"].get("notes") or ""
        creatures.append(Creature(sentence(name), fields, icon, True, portrait, notes))
    return creatures + [
        Creature(
            sentence(name),
            {"sheet": {"base": name}},
            entry.get("token", {}).get("icon", "account"),
            notes=entry.get("sheet", {}).get("notes", ""),
        )
        for name, entry in rules.library().get("creatures", {}).items()
    ]


def presets_for(draft: Session) -> Presets:
    """The library's entries that a form can offer, by the key of the field that they fill."""
    rules, own, presets = rule_set_of(draft.situation), own_sections(draft), {}
    for section, entries in rules.library().items():
        if section != "abilities" and (model := nested_model(rules.sheet_model, section)):
            yours = {f"{name} (yours)": each for name, each in own.get(section, {}).items()}
            presets[section] = presets[section.removesuffix("s")] = yours | {
                name: with_all_fields(model, name) for name in entries
            }
    return presets
