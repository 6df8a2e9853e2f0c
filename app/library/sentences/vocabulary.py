"""The menus of events, conditions and effects, filled from the game and the map at hand."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from PySide6.QtCore import Qt

from app.library.sentences.clauses import SUBMENU, Choices, Clause, ClauseList, Data, Fixed
from app.ui.form_fields import Field, LineField, ListField, MenuField, NumbersField, SwitchField
from engine.fight.actions.arguments import check_arguments
from engine.fight.automation.effects import EFFECTS, HALF, is_half
from engine.fight.state.commands import Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.rulings import EDGES, Aspect
from engine.fight.state.scenery import PieceKind, piece_key
from engine.fight.state.sentences import EFFECT_TEMPLATES, FIELD_TEMPLATES, WHEN_TEMPLATES, Wording
from engine.fight.state.situation import Situation
from engine.scenario.model import PLAYERS
from engine.scenario.triggers import (
    ALLY,
    EVENTS_OF_EFFECT,
    EVENTS_WITHOUT_OTHER,
    OTHER,
    SELF,
    TRIGGER_EVENTS,
)
from engine.scenario.wording import quoted, sentence

_MOST_CELLS = 12
_WAYS = ("away_from", "toward", "direction")
_WITHOUT_A_FIELD = ("sheet", "point", "points", "route")
_TYPED = ("dice", "number", "whole", "text")
_FIRST_VALUES: Data = {
    **dict.fromkeys(("amount", "damage", "heals", "roll"), "1d6"),
    "damage_per_turn": "1d4",
    "bonus": 1,
    "edge": "advantage",
    "to": "attack",
    "steps": 1,
    "by": 1,
    "on": True,
    "round": 2,
    "side": PLAYERS,
    "health_below": 0.5,
    "weapon": "melee",
    "flanked": True,
}
_DEED_LABELS = {
    "damage": "Attack",
    "heals": "Heal",
    "bonus": "Give a bonus or a penalty",
    "edge": "Give advantage or disadvantage",
    "damage_per_turn": "Damage each turn",
    "roll": "Only roll dice",
}
_ON_THE_BEARER = ("restore", "clear-condition", "set-counter")
_WIDTHS = {"text": 22, "flag": 8, "has": 9, "condition": 9, "counter": 7, "weapon": 7, "save": 8}
"""In lines' heights. Dice and numbers are narrower."""


class Vocabulary:
    """For an ability, which has a bearer, or else for a scenario's trigger."""

    def __init__(self, situation: Situation, has_bearer: bool) -> None:
        self.situation, self.wording, self._has_bearer = situation, Wording.of(situation), has_bearer
        self._usual_who = SELF if has_bearer else OTHER
        self.event: str | None = None
        """The ability's `when`, on which its effects depend."""

    def events(self, when: Data) -> ClauseList:
        """A trigger's `when`, with a row for each thing that sets it off."""
        side = {"side": when.get("side", PLAYERS)}
        rows = [
            {key: when[key], **(side if key == "enters" else {})} for key in WHEN_TEMPLATES if when.get(key)
        ]

        def choices() -> Choices:
            taken = ("enters", *(key for row in events.value() for key in row))
            free = (key for key in WHEN_TEMPLATES if key not in taken and self._choices_for(key) != [])
            return {
                sentence(TRIGGER_EVENTS[key].replace("this", "a")): {key: self._first_value(key)}
                for key in free
            }

        events = ClauseList(
            "an event", rows, lambda row: self._clause(WHEN_TEMPLATES[next(iter(row))], row), choices
        )
        return events

    def conditions(self, conditions: Sequence[Data]) -> ClauseList:
        return ClauseList("a condition", conditions, self._condition_row, self._condition_choices)

    def effect_row(self, effect: Data) -> Field:
        """An effect, or one of an ability's `own_deeds`."""
        if "do" not in effect:
            return self._clause(FIELD_TEMPLATES[next(iter(effect))], effect)
        if effect["do"] == "push":
            return self._push_row(effect)
        parameters, template = self._parameters(effect["do"]), self._template(effect["do"])
        options = {
            key: each.label.removesuffix(" (cells)")
            for key, each in parameters.items()
            if f"{{{key}}}" not in template
        }
        return Clause(
            template, effect, lambda key: self.field(key, effect.get(key), parameters.get(key)), options
        )

    def deed_choices(self, keys: Sequence[str]) -> Choices:
        """For these keys of `FIELD_TEMPLATES`."""
        return {_DEED_LABELS[key]: self._first_values(FIELD_TEMPLATES[key]) for key in keys}

    def effect_choices(self) -> Choices:
        has_other = self.event not in EVENTS_WITHOUT_OTHER

        def choice(id: str) -> Data:
            effect = {"do": id, **self._first_values(self._template(id), self._parameters(id))}
            if "targets" in effect and self._has_bearer and (id in _ON_THE_BEARER or not has_other):
                effect["targets"] = [SELF]
            way = {"away_from": SELF} if self._has_bearer else {"direction": 0}
            return effect | {"push": way, "set-counter": {"by": 1}, "reduce-damage": {"amount": HALF}}.get(
                id, {}
            )

        usable = [id for id in dict.fromkeys((*EFFECT_TEMPLATES, *EFFECTS)) if self._is_usable(id)]
        usual = {EFFECTS[id].label: choice(id) for id in usable if id in EFFECT_TEMPLATES}
        others = {sentence(id.replace("-", " ")): choice(id) for id in usable if id not in EFFECT_TEMPLATES}
        return {**usual, SUBMENU: dict(sorted(others.items()))}

    def check_effects(self, effects: Sequence[Data]) -> None:
        """Raises ValueError if a field is blank, or holds what its command would refuse."""
        for effect in effects:
            for key, parameter in self._parameters(effect["do"]).items():
                value = effect.get(key)
                try:
                    if value is None and not parameter.optional and not parameter.when:
                        raise Refusal(f"fill in {quoted(parameter.label)}")
                    if (
                        value is not None
                        and parameter.kind in _TYPED
                        and not (parameter.options and is_half(value))
                    ):
                        check_arguments(self.situation, (replace(parameter, when=()),), {key: value})
                except Refusal as refusal:
                    raise ValueError(f"{self.wording.effect(effect)}: {refusal}") from None

    def field(self, key: str, value: Any, parameter: Parameter | None = None) -> Field:
        name, kind = sentence(key.replace("_", " ")), parameter.kind if parameter else "text"
        is_optional = key in ("type", "radius") or bool(parameter and parameter.optional and key != "on")
        if key == "on":
            value = value is not False
        if key == "enters":
            return Fixed(self.wording.value(key, value), value)
        if (choices := self._choices_for(key, parameter)) is not None:
            if parameter and parameter.kind == "option" and parameter.optional and choices:
                blank = self.wording.value(key, choices.pop(0))
            else:
                blank = "everyone" if key == "targets" else "none"
            return MenuField(
                name,
                [None] * (is_optional or value is None) + choices,
                value,
                lambda each: blank if each is None else self.wording.value(key, each),
            )
        if kind == "flag":
            return SwitchField(name, value)
        if kind == "cell":
            return NumbersField(name, value, 2)
        if kind == "cells":
            return ListField(name, value, lambda each: NumbersField(name, each, 2), None)
        is_text = key in _WIDTHS or (parameter is not None and kind == "text") or key == "type"
        line = LineField(name, value, is_text, True, self._suggestions(key, parameter))
        line.set_look(_WIDTHS.get(key, 6 if is_text else 4), parameter.if_absent if parameter else "")
        return line

    def _clause(self, template: str, data: Data) -> Clause:
        return Clause(template, data, lambda key: self.field(key, data.get(key)))

    def _condition_row(self, condition: Data) -> Field:
        is_negated = list(condition) == ["not"]
        inner = condition["not"] if is_negated else condition
        keys, who = [key for key in inner if key != "who"], inner.get("who", self._usual_who)
        if keys == ["any"]:
            row = Clause("any of these: {any}", inner, lambda key: self.conditions(inner[key]))
        elif len(keys) == 1 and keys != ["not"] and who in (SELF, OTHER) and inner[keys[0]] is not False:
            unit = f" {self.situation.rules.unit}" * (keys == ["within"])
            row = self._clause(self.wording.condition_template(keys[0], who) + unit, inner)
        else:
            return Fixed(f"if {self.wording.condition(condition, self._usual_who)}", condition)
        return _Condition(row, is_negated)

    def _condition_choices(self) -> Choices:
        choices: dict[str, Data] = {}
        for who in (OTHER, SELF) if self._has_bearer else (OTHER,):
            for key in ("flanked", "within", "has", "health_below"):
                if (key != "within" or who == OTHER) and (self._has_bearer or key in ("has", "health_below")):
                    text = _in_menu(self.wording.condition_template(key, who)) + " (a condition)" * (
                        key == "has"
                    )
                    choices[text] = {"who": who, key: self._first_value(key)}
        for key in ("weapon", "flag") if self._has_bearer else ("flag",):
            choices[_in_menu(self.wording.condition_template(key, SELF))] = {key: self._first_value(key)}
        return {**choices, "Any of these…": {"any": []}}

    def _push_row(self, effect: Data) -> Field:
        way = {key: effect[key] for key in _WAYS if key in effect}
        ways: list[Data] = [
            {key: who} for who in self._names() if self._has_bearer or who != OTHER for key in _WAYS[:2]
        ]
        ways += [{"direction": degrees} for degrees in range(0, 360, 45)]

        def words(way: Data) -> str:
            said = (f"{key.replace('_', ' ')} {self.wording.value(key, each)}" for key, each in way.items())
            return ", ".join(said) + "°" * ("direction" in way)

        def make(key: str) -> Field:
            return (
                MenuField("Which way", ways, way, words) if key == "way" else self.field(key, effect.get(key))
            )

        return _Push(
            "push {targets} {steps} {way}", {k: v for k, v in effect.items() if k not in _WAYS}, make
        )

    def _parameters(self, id: str) -> dict[str, Parameter]:
        needs = EFFECTS[id].needs(self.situation) if id in EFFECTS else ()
        return {each.key: each for each in needs if each.kind not in _WITHOUT_A_FIELD}

    def _template(self, id: str) -> str:
        """A command with no template of its own has its label, and then what it cannot do without."""
        parameters = self._parameters(id)
        if id in EFFECT_TEMPLATES:
            return re.sub(
                r"\[[^]{]*\{(\w+)[^]]*\]",
                lambda part: part[0] * (part[1] in parameters),
                EFFECT_TEMPLATES[id],
            ).replace(" for {rounds}", " for {rounds} rounds")
        needed = (each for each in parameters.values() if not each.optional or each.key == "targets")
        blanks = (f" {each.label.lower()}" * (each.key != "targets") + f" {{{each.key}}}" for each in needed)
        return (EFFECTS[id].label.lower() if id in EFFECTS else id) + "".join(blanks)

    def _is_usable(self, id: str) -> bool:
        if self.event not in EVENTS_OF_EFFECT.get(id, (self.event,)):
            return False
        needs = EFFECTS[id].needs(self.situation)
        return (self._has_bearer or id != "strike") and all(
            each.optional or (each.kind not in _WITHOUT_A_FIELD and self._choices_for(each.key, each) != [])
            for each in needs
        )

    def _first_values(self, template: str, parameters: dict[str, Parameter] | None = None) -> Data:
        keys = re.findall(r"\{(\w+)\}", re.sub(r"\[.*?\]", "", template))
        return {key: self._first_value(key, (parameters or {}).get(key)) for key in keys}

    def _first_value(self, key: str, parameter: Parameter | None = None) -> Any:
        if key == "within":
            return self.situation.rules.units_per_cell
        choices = self._choices_for(key, parameter) or []
        choices = [each for each in choices if each not in ("same", "none")]
        is_free = not choices or _FIRST_VALUES.get(key) in choices
        return (
            _FIRST_VALUES.get(key)
            if is_free and not (parameter and parameter.kind == "cell")
            else next(iter(choices), None)
        )

    def _names(self) -> list[str]:
        """An ability goes from map to map, so it names nobody."""
        if self._has_bearer:
            return [OTHER, SELF, *[ALLY] * (self.event == "ally-is-hit")]
        groups = (each.group for each in self.situation.tokens if each.group)
        return list(dict.fromkeys((OTHER, *groups, *self.situation.state.tokens)))

    def _choices_for(self, key: str, parameter: Parameter | None = None) -> list[Any] | None:
        """None if the value is typed."""
        state, scenario = self.situation.state, self.situation.scenario
        kind = parameter.kind if parameter else None
        match key:
            case _ if key == "targets" or kind == "tokens":
                return [[name] for name in self._names()]
            case _ if kind == "cell" and self._has_bearer:
                return self._names()
            case "down" | "sight":
                return self._names()[1:]
            case "door":
                return list(state.doors)
            case "light":
                return [each.id for own in scenario.maps.values() for each in own.lights if each.id]
            case "used":
                return [each.id for each in scenario.fixtures]
            case "goal":
                return [each.id for each in scenario.goals if each.id]
            case "alarm":
                return [id for id, each in state.devices.items() if each.alarm]
            case _ if kind == "scenery":
                return _named_scenery(self.situation)
            case "compromised" | "device":
                return list(state.devices)
            case "on":
                return [True, False]
            case "steps" | "radius":
                return list(range(1, _MOST_CELLS + 1))
            case "health_below":
                return [0.25, 0.5, 0.75, 1]
            case _ if parameter:
                return [each.id for each in parameter.options] if kind == "option" else None
            case "side":
                return list(dict.fromkeys((PLAYERS, *self.situation.sides)))
            case "to":
                return list(get_args(Aspect))
            case "edge":
                return [each for each in EDGES if EDGES[each]]
        return None

    def _suggestions(self, key: str, parameter: Parameter | None) -> Sequence[str]:
        match key:
            case "has" | "condition":
                return [each.id for each in self.situation.rules.conditions]
            case "weapon":
                return () if parameter else ("melee", "ranged")
            case "flag":
                effects = (effect for each in self.situation.scenario.triggers for effect in each.do)
                return sorted({str(each["flag"]) for each in effects if "flag" in each})
        return [each.id for each in parameter.options] if parameter else ()


def _named_scenery(situation: Situation) -> list[str]:
    """What the scenario has given an id that can be broken. A shared id gets its kind in front."""
    scenario, maps = situation.scenario, situation.scenario.maps.values()
    props = situation.loaded.breakable_props
    ids: dict[PieceKind, list[str]] = {
        "door": [each.id for own in maps for each in own.walls if each.id and each.kind == "door"],
        "thing": [each.id for each in scenario.fixtures]
        + [each["id"] for each in scenario.items if "id" in each],
        "device": [each.id for each in scenario.devices if each.cell],
        "prop": [each.id for own in maps for each in own.props if each.id and props.named(each.id)],
    }
    named = dict.fromkeys((kind, id) for kind, own in ids.items() for id in own)
    counts = Counter(id for _, id in named)
    return [piece_key(kind, id) if counts[id] > 1 else id for kind, id in named]


class _Condition(Field):
    def __init__(self, clause: Clause, is_negated: bool) -> None:
        super().__init__()
        self._clause = clause
        self._sense = MenuField("If or unless", ["if", "unless"], "unless" if is_negated else "if")
        clause.row.insertWidget(0, self._sense, alignment=Qt.AlignmentFlag.AlignTop)
        self.column.addWidget(clause)

    def value(self) -> Data:
        return self._clause.value() if self._sense.value() == "if" else {"not": self._clause.value()}


class _Push(Clause):
    def value(self) -> Data:
        effect = super().value()
        way = effect.pop("way", {})
        return {**effect, **way}


def _in_menu(template: str) -> str:
    return sentence(re.sub(r"\{\w+\}", "…", re.sub(r"\[.*?\]", "", template)))
