"""Damaging, breaking and repairing the scenery."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.actions.scenery_rules import Blast, Harm
from engine.fight.dice.formulas import Formula, Handful
from engine.fight.dice.odds import Odds, TooManyOutcomes, added, certain
from engine.fight.mechanics.doors import change_door, release_lock
from engine.fight.state.events import DoorOpened
from engine.fight.state.log import Entry, Flash, Tone
from engine.fight.state.scenery import Piece, is_exact, piece_cells, pieces_of
from engine.fight.state.situation import Situation
from engine.fight.state.state import Knowledge
from engine.fight.state.summary import Row
from engine.fight.state.toughness import Toughness
from engine.fight.state.words import Words, capitalised, gm_only, if_found, say
from engine.scenario.model import PLAYERS
from engine.scenario.wording import percent, sentence
from engine.space.units import TOUCH, on_level, raised

RolledHarm = tuple[Harm, int]


def piece_name(situation: Situation, piece: Piece) -> str:
    """Words that are withheld from the players while they have not found the piece."""
    name, state = f"the {piece.name}", situation.state
    if piece.kind == "device":
        return if_found(piece.id, name)
    known = state.knowledge.get(PLAYERS, Knowledge())
    if piece.kind == "door":
        return name if piece.id in known.doors and not state.doors[piece.id].secret else gm_only(name)
    return name if piece.id in known.map_objects else gm_only(name)


def damage_odds(situation: Situation, piece: Piece, harms: Iterable[tuple[Harm, Odds[int]]]) -> Odds[int]:
    """The odds of the hit points that a piece loses, given the odds of each harm's roll."""
    rules = rule_set_of(situation).scenery
    armour = rules.toughness_of(piece).armour or 0
    losses = (odds.map(partial(rules.after_armour, harm=harm, armour=armour)) for harm, odds in harms)
    return reduce(added, losses, certain(0))


def damage_taken(situation: Situation, piece: Piece, rolled: Iterable[RolledHarm]) -> int:
    rules = rule_set_of(situation).scenery
    armour = rules.toughness_of(piece).armour or 0
    return sum(rules.after_armour(amount, harm, armour) for harm, amount in rolled)


def damage_piece(context: Context, piece: Piece, amount: int, breaker: str | None) -> None:
    """Take hit points from a piece, and break it if it has none left."""
    if amount >= rule_set_of(context).scenery.toughness_of(piece).hp_left:
        break_piece(context, piece, breaker)
    else:
        _set_toughness(context, piece, replace(piece.toughness, damage=piece.toughness.damage + amount))


def break_piece(context: Context, piece: Piece, breaker: str | None) -> None:
    """A door stays open, a device stops working, and an object is gone."""
    rules = rule_set_of(context).scenery
    was_shut = piece.kind == "door" and context.state.doors[piece.id].state != "open"
    if piece.kind == "door":
        change_door(context, piece.id, state="open", secret=False, barred=None, is_broken=True)
    _log_to_onlookers(context, piece, say("{} breaks", piece_name(context, piece)), tone="bad")
    rules.before_breaking(context, piece, breaker)
    if piece.kind == "thing":
        context.remove_object(piece.id)
    elif piece.kind == "device":
        device = context.state.devices[piece.id]
        context.put_device(replace(device, is_disabled=True, outage=None))
        release_lock(context, device, breaker)
    elif was_shut and breaker:
        context.announce(DoorOpened(breaker, piece.id))


def repair_piece(context: Context, piece: Piece) -> None:
    """A door is left open."""
    _set_toughness(context, piece, replace(piece.toughness, damage=0))
    if piece.kind == "door":
        change_door(context, piece.id, is_broken=False)
    elif piece.kind == "device":
        context.put_device(replace(context.state.devices[piece.id], is_disabled=False, outage=None))


def blast_scenery(context: Context, blast: Blast | None, breaker: str | None) -> None:
    """Damage the pieces that a blast catches. Nobody is asked to roll, as that would betray a secret one."""
    if blast is None or not (caught := _caught_by(context, blast)):
        return
    amounts = [_roll_in_secret(context, harm) for harm in blast.harms]
    for key, fading in caught.items():
        # Breaking one piece may set off a trap that breaks another.
        if (piece := pieces_of(context).get(key)) is None or piece.is_broken:
            continue
        rolled = [(harm, amount - fading) for harm, amount in zip(blast.harms, amounts, strict=True)]
        if lost := damage_taken(context, piece, rolled):
            text = say("{} is damaged", piece_name(context, piece))
            _log_to_onlookers(context, piece, text, gm_only(tally(context, piece, lost)))
            damage_piece(context, piece, lost, breaker)


def tally(situation: Situation, piece: Piece, lost: int) -> str:
    toughness = rule_set_of(situation).scenery.toughness_of(piece)
    return f"armour {toughness.armour}, hit points {toughness.hp_left} → {max(toughness.hp_left - lost, 0)}"


def blast_rows(situation: Situation, blast: Blast) -> tuple[Row, ...]:
    """For a preview: each piece that is caught, with the chance that it breaks if the viewer can tell."""
    rows = []
    for key, fading in _caught_by(situation, blast).items():
        piece, note = pieces_of(situation)[key], "caught"
        left = rule_set_of(situation).scenery.toughness_of(piece).hp_left
        with suppress(TooManyOutcomes):
            if is_exact(situation, piece.toughness.hp):
                harms = [(each, added(each.odds, certain(-fading))) for each in blast.harms]
                note = f"{percent(damage_odds(situation, piece, harms).chance(left.__le__))} to break"
        rows.append((sentence(piece.name), note))
    return tuple(rows)


def _caught_by(situation: Situation, blast: Blast) -> dict[str, int]:
    """The damage that fades on the way to each piece, by key. No blast breaks a device that a goal needs."""
    state, rules, grid = situation.state, rule_set_of(situation).scenery, situation.grid
    needed = {id for goal in situation.scenario.goals if goal.kind == "compromise" for id in goal.targets}
    exposed = [
        piece
        for piece in pieces_of(situation).values()
        if not piece.is_broken
        and (piece.kind != "thing" or rules.is_caught_by_blasts(state.map_objects[piece.id]))
        and (piece.kind != "device" or piece.id not in needed)
    ]
    cells, caught = set(situation.space.cells_in(blast.area) if exposed and blast.harms else ()), {}
    centre = raised((on_level(grid.cell_at(blast.area.origin), blast.area.level),), blast.area.altitude)
    for piece in exposed if cells else ():
        if hit := [cell for cell in piece_cells(situation, piece) if cell in cells]:
            distance = min(situation.gap_with_height(centre, (cell,)) for cell in hit)
            caught[piece.key] = int(distance * blast.falloff + TOUCH)
    return caught


def _roll_in_secret(context: Context, harm: Harm) -> int:
    pool = context.roll_in_secret(Formula((Handful(harm.pool, 6),))).dice if harm.pool else ()
    return context.roll_in_secret(harm.dice).total + sum(harm.worth[die.face - 1] for die in pool)


def _set_toughness(context: Context, piece: Piece, toughness: Toughness) -> None:
    if piece.kind == "door":
        change_door(context, piece.id, toughness=toughness)
    elif piece.kind == "thing":
        context.put_object(replace(context.state.map_objects[piece.id], toughness=toughness))
    else:
        context.put_device(replace(context.state.devices[piece.id], toughness=toughness))


def _log_to_onlookers(
    context: Context, piece: Piece, text: Words, *details: str, tone: Tone = "plain"
) -> None:
    context.log(Entry(capitalised(text), details, tone=tone, cues=(Flash(piece_cells(context, piece)),)))
