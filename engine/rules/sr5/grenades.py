"""Throwing a grenade: a test against a threshold, scatter, and a blast that fades with distance."""

from dataclasses import dataclass, replace

from engine.fight.actions import Action, Plan
from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.dice import Modifier, total
from engine.fight.log import Die, Entry, Flash
from engine.fight.moments import Attacking
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.fight.templates import area_plan
from engine.rules.common.boosting import extra_damage
from engine.rules.common.kits import item_need
from engine.rules.common.pools import Pool
from engine.rules.sr5.assaults import preparation, prepare
from engine.rules.sr5.belongings import less_ammunition
from engine.rules.sr5.conditions import AIMING
from engine.rules.sr5.economy import COMPLEX, cost_row, priced
from engine.rules.sr5.equipment import Weapon
from engine.rules.sr5.harm import suffer
from engine.rules.sr5.offence import ranged_modifiers, weapon_pool
from engine.rules.sr5.rolls import after_a_test, modifier, roll
from engine.rules.sr5.status import Arm, Runner, arm_named, arms_of
from engine.scenario.wording import counted, sentence, signed
from engine.space.areas import Area
from engine.space.cover import Terms
from engine.space.graph import Mover
from engine.space.sliding import slide
from engine.space.units import TOUCH, Cell

_THRESHOLD = 3
_HOURS = 12


@dataclass(frozen=True, kw_only=True)
class Lob(Plan):
    weapon: str
    to: Cell
    test: Pool


class ThrowGrenade(Action[Lob]):
    id, label, icon, slot, intent = "throw-grenade", "Grenade", "bomb", "complex", "attack"
    help = "Throw a grenade at a cell; under 3 hits, it scatters. Readying it first adds a Simple action."

    def needs(self, situation: Situation, actor: Runner) -> tuple[Need, ...]:
        return Need("to", "cell", "Where it should land"), item_need("weapon", "Grenade", _grenades(actor))

    def obstacle(self, situation: Situation, actor: Runner) -> str | None:
        return None if _grenades(actor) else f"{actor.name} has no grenade"

    def plan(self, situation: Situation, actor: Runner, arguments: Arguments) -> Lob:
        prepared, cell = preparation(actor, arguments["weapon"]), arguments["to"]
        thrower, arm = prepared.attacker, arm_named(actor, arguments["weapon"])
        test = weapon_pool(situation, thrower, arm, ranged_modifiers(situation, thrower, arm, (cell,)))
        terms = Terms(curtains_count=False)
        if not (cover := situation.space.cover(situation.cells(actor), (cell,), terms)).sees:
            actor.ruling.object(f"A {cover.cause} is in the way")
        if not situation.space.moves(Mover()).can_stand(cell):
            raise Refusal("A grenade cannot come to rest there")
        grenade, cost = arm.spec, priced(situation, actor, COMPLEX.cost, *prepared.costs)
        blast = _blast(situation, grenade, cell)
        rows = [
            *(("First", deed) for deed in prepared.deeds),
            *test.rows,
            ("On target", f"with {_THRESHOLD} hits"),
            ("Damage", f"{grenade.damage}, AP {signed(grenade.ap)}, less {grenade.falloff} a metre"),
        ]
        for victim in (situation.token(aim.target) for aim in blast.aims):
            who = victim.name if situation.are_enemies(actor, victim) else f"{victim.name} (no enemy)"
            rows.append((who, f"{total(_damage(situation, grenade, cell, victim))} to soak"))
        return Lob(
            title=sentence(arm.name),
            rows=(*rows, cost_row(actor, cost)),
            chance=test.chance_of(_THRESHOLD),
            aims=blast.aims,
            area=blast.area,
            cells=blast.cells,
            cost=cost,
            weapon=arm.name,
            to=cell,
            test=test,
        )

    def perform(self, context: Context, actor: Runner, plan: Lob) -> None:
        arm = arm_named(actor, plan.weapon)
        prepare(context, actor, arm.name)
        context.announce(Attacking(actor.id, None))
        hits = roll(context, plan.test, f"throws the {arm.name}").successes
        context.put(less_ammunition(after_a_test(context.token(actor.id)).losing(AIMING), arm, 1))
        cell = plan.to if hits >= _THRESHOLD else _scatter(context, actor.id, plan.to, hits)
        blast = _blast(context, arm.spec, cell)
        details = () if blast.aims else ("it catches nobody",)
        context.log(Entry(f"The {arm.name} goes off", details, about=(actor.id,), cues=(Flash(blast.cells),)))
        extra = extra_damage(context, actor.id) if blast.aims else ()
        for aim in blast.aims:
            damage = _damage(context, arm.spec, cell, context.token(aim.target))
            suffer(context, aim.target, damage + extra, arm.spec.damage.is_stun, arm.spec.ap)

    def forgo(self, context: Context, actor: Runner, plan: Lob) -> None:
        context.put(less_ammunition(actor, arm_named(actor, plan.weapon), 1))


def _grenades(runner: Runner) -> list[Arm]:
    return [arm for arm in arms_of(runner) if arm.spec.kind == "grenade"]


def _blast(situation: Situation, grenade: Weapon, cell: Cell) -> Plan:
    radius = max(grenade.damage.value - 1, 0) // grenade.falloff
    burst = area_plan(situation, Area("burst", situation.grid.centre(cell), radius))
    # A burst is measured straight and the fading in steps, so the damage can run out inside it.
    harmed = (
        aim for aim in burst.aims if total(_damage(situation, grenade, cell, situation.token(aim.target))) > 0
    )
    return replace(burst, aims=tuple(harmed))


def _damage(situation: Situation, grenade: Weapon, cell: Cell, victim: Runner) -> tuple[Modifier, ...]:
    metres = situation.grid.gap((cell,), situation.cells(victim))
    fading = modifier(f"{situation.rules.length(metres)} away", -int(metres * grenade.falloff + TOUCH))
    return Modifier("Blast", grenade.damage.value), *fading


def _scatter(context: Context, thrower: str, aimed_at: Cell, hits: int) -> Cell:
    (face,) = context.roll(thrower, "scatter", (6,))
    metres, cell, dice = face - hits, aimed_at, [Die(6, face)]
    details = [f"under {_THRESHOLD} hits", f"1d6: {face}, less {counted(hits, 'hit')}"]
    if metres > 0:
        (hour,) = context.roll(thrower, "the direction of scatter", (_HOURS,))
        direction = hour * 360 / _HOURS - 90
        way = slide(context.space.moves(Mover(jumps=True)), aimed_at, direction, metres).cells
        cell = [place for place in way if context.grid.distance(aimed_at, place) <= metres + TOUCH][-1]
        dice.append(Die(_HOURS, hour))
        details.append(f"towards {hour} o'clock")
    length = context.rules.length(context.grid.distance(aimed_at, cell))
    text = "It lands on target all the same" if cell == aimed_at else f"It scatters {length}"
    context.log(Entry(text, tuple(details), tuple(dice), (thrower,)))
    return cell
