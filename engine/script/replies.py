"""The parts of a reply that describe the fight and a preview, for the GM or for the players."""

from collections.abc import Iterable

from engine.fight.actions.action import Plan
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.goals import describe_goal, winners
from engine.fight.session.fight import Fight
from engine.fight.session.previews import Band, Chance, preview_of
from engine.fight.session.snapshot import Snapshot
from engine.fight.state.commands import Command
from engine.fight.state.devices import mesh_of
from engine.fight.state.log import Entry
from engine.fight.state.questions import Question, Roll
from engine.fight.state.scenery import piece_key, piece_with_key, pieces_of, props_near
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.visibility.view import View
from engine.script.questions import Reply
from engine.space.networks import Network

_FIGURES = ("critical", "drop", "damage", "defence")


def _question(question: Question) -> Reply:
    if isinstance(question, Roll):
        return {"token": question.token, "purpose": question.purpose, "dice": question.dice}
    options = [option.id for option in question.options]
    return {
        "token": question.token,
        "prompt": question.prompt,
        "options": options,
        "optional": question.optional,
    }


def _networks(situation: Situation) -> Reply:
    def weakest(network: Network) -> str | None:
        is_known = situation.knows_ds_of(situation.state.devices[network.weakest.id])
        return network.weakest.id if is_known else None

    return {
        "devices": {
            id: {
                "on": each.is_on,
                "disabled": each.is_disabled,
                **({"alarm": each.has_alarmed} if each.alarm else {}),
                "compromised_by": each.compromised_by,
                "networks": [*each.networks, *each.guest_of] if situation.knows_networks_of(each) else None,
            }
            for id, each in situation.state.devices.items()
        },
        "networks": [
            {"name": each.name, "devices": [member.id for member in each.members], "weakest": weakest(each)}
            for each in mesh_of(situation).networks
        ],
    }


def _scenery(situation: Situation) -> Reply:
    """The pieces that are barred, damaged or broken, by key."""
    pieces = {}
    damaged = (piece_with_key(situation, piece_key("prop", id)) for id in situation.state.prop_damage)
    wrecks = (prop.point for map in situation.scenario.maps.values() for prop in map.props if prop.broken)
    broken = (each for point in wrecks for each in props_near(situation, point, 0) if each.is_broken)
    for piece in (*pieces_of(situation).values(), *filter(None, damaged), *broken):
        toughness = rule_set_of(situation).scenery.toughness_of(piece)
        facts = {
            "barred": piece.kind == "door" and situation.state.doors[piece.id].barred,
            "broken": piece.is_broken,
            "hp": toughness.damage and not piece.is_broken and toughness.hp_left,
        }
        if any(facts.values()):
            pieces[piece.key] = {name: fact for name, fact in facts.items() if fact}
    return pieces


def _map_of(situation: Situation) -> Reply:
    combat, goals = situation.state.combat, situation.scenario.goals
    return {
        "round": combat.round if combat else 0,
        "turn": combat.turn if combat else None,
        "goals_met": [describe_goal(situation, goals[number]) for number in situation.state.goals_met],
        "things": {
            id: {"name": each.name, "cell": each.cell} for id, each in situation.state.map_objects.items()
        },
        "templates": {
            id: {"effect": each.effect, "cells": each.cells, "rounds": each.duration and each.duration.turns}
            for id, each in situation.state.templates.items()
        },
        **(_networks(situation) if situation.rules.has_networks or situation.state.devices else {}),
        "doors": {id: door.state for id, door in situation.state.doors.items()},
        "scenery": _scenery(situation),
    }


def _token(situation: Situation, token: Token) -> Reply:
    place: Reply = {"cell": token.cell} | ({"altitude": round(token.altitude, 9)} if token.altitude else {})
    return place | {"side": token.side, "conditions": situation.rules.conditions_of(token)}


def state_of(fight: Fight, log: Iterable[Entry] | None = None) -> Reply:
    situation = fight.situation
    return {
        **({} if log is None else {"log": [str(entry) for entry in log]}),
        **({"question": _question(fight.question)} if fight.question else {}),
        "step": fight.present,
        "winners": winners(situation),
        **_map_of(situation),
        "tokens": {
            token.id: _token(situation, token) | dict(situation.rules.running_values(token))
            for token in situation.tokens
        },
    }


def players_state_of(fight: Fight, log: Iterable[Entry] | None = None) -> Reply:
    """Built from the table display's own snapshot. A step's number would tell of the GM's secret steps."""
    snapshot = Snapshot.of(fight)
    view, told = snapshot.view, (entry.for_players for entry in log or ())
    return {
        **({} if log is None else {"log": [str(entry) for entry in told if entry]}),
        **({"question": _question(snapshot.question)} if snapshot.question else {}),
        **_map_of(view),
        "tokens": {token.id: _token(view, token) | _as_shown(view, token) for token in view.tokens},
    }


def _as_shown(view: View, token: Token) -> Reply:
    shown: Reply = {"name": token.name, "health": view.health(token).text}
    if token.side == view.viewer or view.findings(view.viewer, token).is_revealed:
        return shown | dict(view.rules.running_values(token))
    return shown | {"found_out": dict(view.found_out(view.viewer, token))}


def preview_reply(situation: Situation, command: Command, plan: Plan, react: dict[str, list[str]]) -> Reply:
    preview = preview_of(situation, command, plan)
    reply: Reply = {"title": plan.title, "rows": preview.rows} if situation.viewer else {}
    is_exact = all(situation.knows_numbers_of(situation.token(aim.target)) for aim in plan.aims)
    if preview.chance is not None:
        reply |= _chance("chance", plan.chance_given(react) if is_exact and plan.aims else preview.chance)
    if preview.forecasts:
        reply["odds"] = {
            each.target: {
                **_chance("hit", each.hit),
                **{key: value for key in _FIGURES if (value := getattr(each, key)) is not None},
            }
            for each in preview.forecasts
        }
    if plan.route:
        provokes = list(dict.fromkeys(provocation.reactor for provocation in plan.provocations))
        reply |= {"cost": round(plan.route.cost, 10), "cells": plan.route.cells, "provokes": provokes}
    if plan.chain:
        reply["chain"] = plan.chain
    if plan.area:
        reply |= {"cells": plan.cells, "caught": {aim.target: aim.cover.level for aim in plan.aims}}
    return reply


def _chance(key: str, chance: Chance | None) -> Reply:
    return (
        {f"{key}_between": (chance.low / 100, chance.high / 100)}
        if isinstance(chance, Band)
        else {key: chance}
    )
