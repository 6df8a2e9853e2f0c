"""Attacking a door, an object, a device or a prop. It cannot dodge, so only the damage is rolled."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Harm
from engine.fight.dice.odds import TooManyOutcomes, added
from engine.fight.dice.rolls import Die, Modifier, total
from engine.fight.mechanics.breakage import damage_odds, damage_piece, damage_taken, piece_name, tally
from engine.fight.state.commands import SCENERY, Arguments, Parameter
from engine.fight.state.events import Gauged
from engine.fight.state.log import Entry, Flash
from engine.fight.state.questions import Refusal
from engine.fight.state.scenery import (
    Piece,
    knows_toughness,
    piece_cells,
    piece_with_key,
    pieces_of,
    props_near,
)
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Budget, Token
from engine.fight.state.words import gm_only, if_known, if_own, if_seen, openly, say
from engine.rules.common.attacks import declare_and_replan
from engine.rules.common.checks import roll_extra_damage
from engine.rules.common.dice_pools import DicePool
from engine.rules.common.forecasts import extra_damage_odds
from engine.rules.common.inventory import UNARMED
from engine.rules.common.scenery.rules import Blow, CommonScenery
from engine.rules.common.simple_actions import option_parameter
from engine.rules.common.targets import check_line_of_throw, check_range, distance_beyond
from engine.scenario.wording import sentence
from engine.space.sight.cover import CoverOptions
from engine.space.units import Cell


@dataclass(frozen=True, kw_only=True)
class SmashPlan(Plan):
    piece: Piece
    blow: Blow


class Smash(Action[SmashPlan]):
    id, label, icon, intent = "smash", "Smash", "hammer", "tamper"
    help = "Attack a door, furniture, an object or a device. It always hits, and armour lessens the damage."

    def __init__(self, rules: CommonScenery) -> None:
        self.slot = rules.main_slot
        self._rules = rules

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        weapons = (each.weapon for each in self._rules.blows(situation, actor))
        return replace(SCENERY, label="What to smash"), option_parameter("weapon", "Weapon", weapons)

    def cost(self, situation: Situation, actor: Token) -> Budget:
        return self._rules.blow_cost(situation, actor)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if not (blows := self._rules.blows(situation, actor)):
            return f"{actor.name} has no weapon to use"
        if not any(self._within(situation, actor, max(each.reach for each in blows))):
            return f"Nothing that can be broken is within {actor.name}'s range"
        return self._rules.attack_obstacle(situation, actor)

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> SmashPlan:
        piece = piece_with_key(situation, arguments["thing"])
        blow = next((b for b in self._rules.blows(situation, actor) if b.weapon == arguments["weapon"]), None)
        if piece is None or blow is None:
            raise Refusal(f"The {arguments['weapon']} cannot be used" if piece else "It is gone")
        if not self._can_break(situation, piece):
            raise Refusal(
                f"The {piece.name} {'is already broken' if piece.is_broken else 'cannot be smashed'}"
            )
        _check_reach(situation, actor, piece, blow)
        rows, chance = self._odds(situation, actor, piece, blow)
        return SmashPlan(
            title=f"Break the {piece.name}",
            rows=((sentence(blow.weapon), " + ".join(map(str, blow.harms))), *rows),
            chance=chance,
            cells=piece_cells(situation, piece) if piece.cell else (),
            piece=piece,
            blow=blow,
        )

    def perform(self, context: Context, actor: Token, plan: SmashPlan) -> None:
        arguments = {"thing": plan.piece.key, "weapon": plan.blow.weapon}
        self._rules.provoke(context, actor, plan.blow)
        current = declare_and_replan(context, actor.id, None, lambda now: self.plan(context, now, arguments))
        if current is None:
            return
        piece, blow = current.piece, current.blow
        rolls = [_roll(context, actor, each) for each in blow.harms]
        amounts = [amount for amount, _ in rolls]
        amounts[0] += total(roll_extra_damage(context, actor.id))
        self._rules.spend(context, context.token(actor.id), blow)
        lost = damage_taken(context, piece, zip(blow.harms, amounts, strict=True))
        _log(context, actor, current, amounts, tuple(die for _, dice in rolls for die in dice), lost)
        toughness = self._rules.toughness_of(piece)
        context.note(Gauged(actor.side, piece.key, replace(toughness, damage=toughness.damage + lost)))
        damage_piece(context, piece, lost, actor.id)

    def _can_break(self, situation: Situation, piece: Piece) -> bool:
        if piece.kind == "thing":
            return self._rules.can_be_smashed(situation.state.map_objects[piece.id])
        return not piece.is_broken

    def _within(self, situation: Situation, actor: Token, reach: float) -> Iterator[Piece]:
        own, doors = situation.body(actor), None
        radius = math.inf if actor.ruling.waives else reach + actor.size
        for piece in chain(
            pieces_of(situation).values(), props_near(situation, situation.middle(actor), radius)
        ):
            if piece.cell:
                is_near = not distance_beyond(situation.layout.gap(own, piece_cells(situation, piece)), reach)
            else:
                doors = set(situation.space.doors_within(own, reach)) if doors is None else doors
                is_near = piece.id in doors
            if (is_near or actor.ruling.waives) and self._can_break(situation, piece):
                yield piece

    def _odds(
        self, situation: Situation, actor: Token, piece: Piece, blow: Blow
    ) -> tuple[list[Row], float | None]:
        """The rows about the piece, and the chance that this blow breaks it if the viewer can tell."""
        toughness, is_known = self._rules.toughness_of(piece), knows_toughness(situation, piece)
        rows = [("Armour", str(toughness.armour)), ("Hit points", f"{toughness.hp_left} of {toughness.hp}")]
        rows = rows if is_known else [("Hit points", "unknown until you strike it")]
        with suppress(TooManyOutcomes):
            first, *others = blow.harms
            harms = [(first, added(first.odds, extra_damage_odds(actor))), *((h, h.odds) for h in others)]
            losses = damage_odds(situation, toughness, harms)
            chance = losses.chance(lambda lost: lost >= toughness.hp_left)
            mean = f"{losses.mean(lambda lost: lost):.1f}"
            if is_known:
                return [*rows, ("Average harm", mean)], chance
            rows.append(("If it is a usual one", f"{mean} of {toughness.hp} a blow"))
        return rows, None


def _check_reach(situation: Situation, actor: Token, piece: Piece, blow: Blow) -> None:
    own, name = situation.body(actor), f"The {piece.name}"
    if blow.is_melee and actor.seat and actor.seat.is_inside:
        raise Refusal(f"{actor.name} cannot reach out of the vehicle")
    if piece.cell is None:
        is_reached = piece.id in situation.space.doors_within(own, blow.reach)
    elif piece.kind == "prop":
        if not blow.is_melee:
            check_range(situation, actor, situation.layout.gap(own, piece.cells), blow.reach, name)
        is_reached = any(_reaches_prop_on(situation, actor, cell, blow) for cell in piece.cells)
    elif blow.is_melee:
        is_reached = situation.reaches(actor, (piece.cell,), blow.reach)
    else:
        check_range(situation, actor, situation.layout.gap(own, (piece.cell,)), blow.reach, name)
        check_line_of_throw(situation, actor, piece.cell)
        is_reached = True
    if not is_reached:
        limit = "reach" if blow.is_melee else "line of fire"
        actor.ruling.refuse_unless_waived(f"{name} is out of {actor.name}'s {limit}")


def _reaches_prop_on(situation: Situation, actor: Token, cell: Cell, blow: Blow) -> bool:
    own, space = situation.body(actor), situation.space
    if distance_beyond(situation.layout.gap(own, (cell,)), blow.reach):
        return False
    if situation.layout.ground(cell).solid:
        return space.can_hit_face(own, cell, windows_count=blow.is_melee)
    return space.cover(own, (cell,), CoverOptions(curtains_count=False, windows_count=blow.is_melee)).sees


def _roll(context: Context, actor: Token, harm: Harm) -> tuple[int, tuple[Die, ...]]:
    result = context.roll_formula(actor.id, "damage", harm.dice)
    pool = DicePool(actor.id, "damage", (Modifier("Dice", harm.pool),), worth=harm.worth)
    tallied = context.attempt(pool)
    return result.total + tallied.successes, result.dice + tallied.dice


def _log(
    context: Context, actor: Token, plan: SmashPlan, amounts: list[int], dice: tuple[Die, ...], lost: int
) -> None:
    piece, blow = plan.piece, plan.blow
    means = ", unarmed" if blow.weapon == UNARMED else f" with the {blow.weapon}"
    name, verb = openly(piece_name(context, piece), "something"), "hits" if lost else "does no harm to"
    rolled = ", ".join(f"{harm}: {amount}" for harm, amount in zip(blow.harms, amounts, strict=True))
    result = tally(context, piece, lost)
    details = (
        if_known(actor, rolled),
        gm_only(result) if context.state.table_settings.odds == "none" else if_own(actor, result),
    )
    text = say("{} {} {}{}", actor, verb, name, if_seen(actor, means, ""))
    cues = (Flash(piece_cells(context, piece)),)
    context.log(Entry(text, details, dice, (actor.id,), cues=cues, outcome="hit"))
