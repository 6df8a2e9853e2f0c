"""Random commands, built from what the actions say that they need."""

from engine.fight.commands import Command
from engine.fight.dice import Modifier
from engine.fight.formulas import Formula
from engine.fight.gm import DIRECTIVES
from engine.fight.questions import Source
from engine.fight.resolution import why_unavailable
from engine.fight.rulings import Boost, Ruling

RULINGS = (
    Ruling(waives=True),
    Ruling(waives=True),
    Ruling(outcome=2),
    Ruling((Boost("Luck", "rolls", Formula.parse("1d4+1"), 1), Boost("Fury", "damage", Formula.parse("d4")))),
    Ruling((Boost("Ward", "defence", Formula.parse("1d4"), -1),), (Modifier("Agility", 3),)),
)


class Whim(Source):
    def __init__(self, chance):
        self.chance = chance

    def faces(self, roll):
        return None

    def choose(self, choice):
        return self.chance.choice([None, *(option.id for option in choice.options * 3)])


def guess(need, situation, actor, chance):
    def near():
        spread = chance.choice([1, 1, 5])
        return [part + chance.randint(-spread, spread) for part in actor.cell]

    nearest = sorted(situation.tokens, key=lambda token: situation.distance(actor, token))
    makers = {
        "cell": near,
        "route": lambda: chance.choice(
            [near(), [part + chance.randint(-1, 1) for part in chance.choice(nearest).cell]]
        ),
        "point": near,
        "cells": lambda: [near() for _ in range(6)],
        "tokens": lambda: [chance.choice(nearest[: chance.choice([3, 99])]).id],
        "door": lambda: chance.choice([None, *situation.state.doors]),
        "device": lambda: chance.choice([None, *situation.state.devices]),
        "option": lambda: chance.choice(need.options).id if need.options else None,
        "flag": lambda: True,
        "direction": lambda: chance.uniform(0, 360),
        "number": lambda: chance.randint(0, 2),
        "whole": lambda: chance.randint(1, 3),
        "text": lambda: chance.choice(["now", "players", "foes", *(option.id for option in need.options)]),
        "dice": lambda: chance.choice([3, "1d4", "2d6kh1-1"]),
        "sheet": lambda: chance.choice([{}, {"weapons": []}, {"speed": 9}]),
    }
    return None if need.optional and chance.random() < 0.4 else makers[need.kind]()


def frozen(value):
    if isinstance(value, dict):
        return {key: frozen(item) for key, item in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def random_command(situation, chance, meddling=0.05):
    actor, ruling = situation.active, Ruling()
    if actor is None or chance.random() < meddling:
        action = chance.choice(list(DIRECTIVES.values()))
        needs, actor_id, actor = action.needs(situation), None, actor or situation.tokens[0]
        if action.id == "remove-token" and len(situation.tokens) < 4:
            return Command("roll-dice", None, {"formula": "d6"})
    else:
        ruling = chance.choice(RULINGS) if chance.random() < meddling else ruling
        available = [
            action
            for action in situation.rules.actions
            if ruling.waives or not why_unavailable(situation, actor, action)
        ]
        action = chance.choice(available)
        needs, actor_id = action.needs(situation, actor), actor.id
    arguments = {}
    for need in needs:
        if need.applies(arguments) and (value := guess(need, situation, actor, chance)) is not None:
            arguments[need.key] = frozen(value)
    return Command(action.id, actor_id, arguments, ruling)
