"""Random commands, built from what the actions say that they need, on every bundled scenario."""

import random

import pytest

from engine.fight.commands import Command
from engine.fight.fight import Fight
from engine.fight.questions import Refusal, Source
from engine.fight.resolution import DIRECTIVES, why_unavailable
from engine.files.bundled import bundled_scenarios
from engine.files.loading import load
from engine.space.graph import Mover


class Whim(Source):
    def __init__(self, chance):
        self.chance = chance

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
        "text": lambda: "now",
    }
    return None if need.optional and chance.random() < 0.4 else makers[need.kind]()


def random_command(situation, chance):
    actor = situation.active
    if chance.random() < 0.05:
        action = chance.choice(list(DIRECTIVES.values()))
        needs, actor_id = action.needs(situation), None
    else:
        available = [
            action for action in situation.rules.actions if not why_unavailable(situation, actor, action)
        ]
        action = chance.choice(available)
        needs, actor_id = action.needs(situation, actor), actor.id
    arguments = {}
    for need in needs:
        if need.applies(arguments) and (value := guess(need, situation, actor, chance)) is not None:
            arguments[need.key] = value
    return Command(action.id, actor_id, arguments)


def play(path, seed, commands):
    setup, chance, taken = load(path, seed), random.Random(seed), set()
    fight = Fight(setup.stage, setup.state)
    for _ in range(commands):
        before, command = fight.situation, random_command(fight.situation, chance)
        try:
            fight.perform(command, Whim(chance))
        except Refusal:
            assert fight.situation.state is before.state
            continue
        taken.add(command.action)
        situation = fight.situation
        afoot = [token for token in situation.tokens if not situation.rules.is_down(token) and not token.seat]
        cells = [cell for token in afoot for cell in situation.cells(token)]
        assert len(cells) == len(set(cells)), command
        for token in situation.tokens:
            assert min([token.pace.left, *token.budget.values()]) >= 0, command
        for token in afoot:
            assert situation.space.moves(Mover(token.size)).can_stand(token.cell), command
            assert situation.rules.summary(token).gauges
    return taken


@pytest.mark.parametrize("name", bundled_scenarios())
def test_nothing_breaks_and_a_refusal_changes_nothing(name):
    assert len(play(bundled_scenarios()[name], seed=1, commands=700)) > 15
