"""Damaging, breaking and repairing the scenery."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.actions.scenery_rules import Blast, Harm
from engine.fight.dice.formulas import Formula, Handful
from engine.fight.dice.odds import Odds, TooManyOutcomes, added, certain
from engine.fight.mechanics.doors import change_door, release_lock
from engine.fight.state.events import DoorOpened
from engine.fight.state.log import Entry, Flash, Tone
from engine.fight.state.scenery import (
    Piece,
    knows_toughness,
    piece_cells,
    piece_with_key,
    pieces_of,
    props_near,
)
from engine.fight.state.situation import Situation
from engine.fight.state.state import Knowledge
from engine.fight.state.summary import Row
from engine.fight.state.toughness import Toughness
from engine.fight.state.words import Words, capitalised, gm_only, if_found, say
from engine.scenario.model import PLAYERS
from engine.scenario.wording import percent, sentence
from engine.space.units import TOUCH, level_of, on_level, plan_array, raised

RolledHarm = tuple[Harm, int]


def piece_name(situation: Situation, piece: Piece) -> str:
    """Words that are withheld from the players while they have not found the piece."""
    name, state = f"the {piece.name}", situation.state
    if piece.kind == "device":
        return if_found(piece.id, name)
    known = state.knowledge.get(PLAYERS, Knowledge())
    if piece.kind == "prop":
        explored = known.explored_on(level_of(piece.cells[0]))
        return name if explored.knows(situation.grid, plan_array(piece.cells)).any() else gm_only(name)
    if piece.kind == "door":
        return name if piece.id in known.doors and not state.doors[piece.id].secret else gm_only(name)
    return name if piece.id in known.map_objects else gm_only(name)


def damage_odds(
    situation: Situation, toughness: Toughness, harms: Iterable[tuple[Harm, Odds[int]]]
) -> Odds[int]:
    """The odds of the hit points that a piece loses, given the odds of each harm's roll."""
    rules, armour = rule_set_of(situation).scenery, toughness.armour or 0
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
    """A door stays open, a device stops working, an object is gone, and a prop lies in pieces."""
    if piece.kind == "prop":
        _break_props(context, [piece])
        return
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


def _break_props(context: Context, props: Sequence[Piece], details: Sequence[str] = ()) -> None:
    """All at once, since the map is built anew. Each of the details is about one of them."""
    state, ids = context.state, {each.id for each in props}
    context.change(
        broken_props=tuple(sorted({*state.broken_props, *ids})),
        prop_damage={id: damage for id, damage in state.prop_damage.items() if id not in ids},
    )
    for number, prop in enumerate(props):
        text = say("the {} breaks", prop.name)
        _log_to_onlookers(context, prop, text, *details[number : number + 1], tone="bad")


def repair_piece(context: Context, piece: Piece) -> None:
    """A door is left open."""
    _set_toughness(context, piece, replace(piece.toughness, damage=0))
    if piece.kind == "door":
        change_door(context, piece.id, is_broken=False)
    elif piece.kind == "prop":
        context.change(broken_props=tuple(id for id in context.state.broken_props if id != piece.id))
    elif piece.kind == "device":
        context.put_device(replace(context.state.devices[piece.id], is_disabled=False, outage=None))


def blast_scenery(context: Context, blast: Blast | None, breaker: str | None) -> None:
    """Damage the pieces that a blast catches. Nobody is asked to roll, as that would betray a secret one."""
    if blast is None or not (caught := _caught_by(context, blast)):
        return
    amounts = [_roll_in_secret(context, harm) for harm in blast.harms]
    rules, wrecked = rule_set_of(context).scenery, dict[Piece, str]()
    for listed, fading in caught:
        # Breaking one piece may set off a trap that breaks another.
        if (piece := piece_with_key(context, listed.key)) is None or piece.is_broken:
            continue
        rolled = [(harm, amount - fading) for harm, amount in zip(blast.harms, amounts, strict=True)]
        lost = damage_taken(context, piece, rolled)
        if piece.kind == "prop" and lost >= rules.toughness_of(piece).hp_left:
            wrecked[piece] = gm_only(tally(context, piece, lost))
        elif lost:
            text = say("{} is damaged", piece_name(context, piece))
            _log_to_onlookers(context, piece, text, gm_only(tally(context, piece, lost)))
            damage_piece(context, piece, lost, breaker)
    if wrecked:
        _break_props(context, list(wrecked), list(wrecked.values()))


def tally(situation: Situation, piece: Piece, lost: int) -> str:
    toughness = rule_set_of(situation).scenery.toughness_of(piece)
    return f"armour {toughness.armour}, hit points {toughness.hp_left} → {max(toughness.hp_left - lost, 0)}"


def blast_rows(situation: Situation, blast: Blast) -> tuple[Row, ...]:
    """For a preview: each piece that is caught, with the chance that it breaks if the viewer can tell."""
    rules = rule_set_of(situation).scenery

    @cache
    def note(toughness: Toughness | None, fading: int) -> str:
        with suppress(TooManyOutcomes):
            if toughness:
                harms = [(each, added(each.odds, certain(-fading))) for each in blast.harms]
                losses = damage_odds(situation, toughness, harms)
                return f"{percent(losses.chance(toughness.hp_left.__le__))} to break"
        return "caught"

    rows = Counter(
        (piece.name, note(rules.toughness_of(piece) if knows_toughness(situation, piece) else None, fading))
        for piece, fading in _caught_by(situation, blast)
    )
    return tuple((sentence(name) + f" × {count}" * (count > 1), text) for (name, text), count in rows.items())


def _caught_by(situation: Situation, blast: Blast) -> list[tuple[Piece, int]]:
    """Each piece, with the damage that fades on the way. No blast breaks a device that a goal needs."""
    state, rules, grid = situation.state, rule_set_of(situation).scenery, situation.grid
    needed = {id for goal in situation.scenario.goals if goal.kind == "compromise" for id in goal.targets}
    exposed = [
        piece
        for piece in pieces_of(situation).values()
        if not piece.is_broken
        and (piece.kind != "thing" or rules.is_caught_by_blasts(state.map_objects[piece.id]))
        and (piece.kind != "device" or piece.id not in needed)
    ]
    cells, caught = set(situation.space.cells_in(blast.area) if exposed and blast.harms else ()), []
    near = props_near(situation, blast.area.origin, blast.area.length) if blast.harms else ()
    props = {each.id: each for each in near if not each.is_broken}.values()
    faces = set(situation.space.faces_in(blast.area, [cell for each in props for cell in each.cells]))
    centre = raised((on_level(grid.cell_at(blast.area.origin), blast.area.level),), blast.area.altitude)
    for piece in (*exposed, *props):
        if hit := (faces if piece.kind == "prop" else cells).intersection(piece_cells(situation, piece)):
            distance = min(situation.gap_with_height(centre, (cell,)) for cell in hit)
            caught.append((piece, int(distance * blast.falloff + TOUCH)))
    return caught


def _roll_in_secret(context: Context, harm: Harm) -> int:
    pool = context.roll_in_secret(Formula((Handful(harm.pool, 6),))).dice if harm.pool else ()
    return context.roll_in_secret(harm.dice).total + sum(harm.worth[die.face - 1] for die in pool)


def _set_toughness(context: Context, piece: Piece, toughness: Toughness) -> None:
    if piece.kind == "door":
        change_door(context, piece.id, toughness=toughness)
    elif piece.kind == "prop":
        damage = {**context.state.prop_damage, piece.id: toughness.damage}
        context.change(prop_damage={id: each for id, each in damage.items() if each})
    elif piece.kind == "thing":
        context.put_object(replace(context.state.map_objects[piece.id], toughness=toughness))
    else:
        context.put_device(replace(context.state.devices[piece.id], toughness=toughness))


def _log_to_onlookers(
    context: Context, piece: Piece, text: Words, *details: str, tone: Tone = "plain"
) -> None:
    context.log(Entry(capitalised(text), details, tone=tone, cues=(Flash(piece_cells(context, piece)),)))
