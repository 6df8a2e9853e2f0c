"""The Scan action: sweeping a zone, inspecting a token's statistics, and marking a token."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.device_links import note_found
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.devices import device_cells, is_jammed
from engine.fight.state.events import Revealed, Scanned, Swept
from engine.fight.state.log import Entry
from engine.fight.state.questions import Choice, Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Condition, Duration
from engine.fight.state.words import Words, if_own, say
from engine.rules.chronicle.checks import Check, roll_check, roll_unlogged
from engine.rules.chronicle.conditions import speed_of
from engine.rules.chronicle.equipment import why_no_gear, working_gear
from engine.rules.chronicle.status import Trooper, is_inside
from engine.rules.chronicle.targeting import against_defense, check_exposed, check_not_hidden
from engine.rules.common.inventory import UNARMED
from engine.rules.common.simple_actions import (
    SimpleAction,
    SimplePlan,
    option_parameter,
    put_and_call_out,
    put_and_log,
)
from engine.scenario.model import PLAYERS, ReinforcementSpec
from engine.scenario.wording import counted, listed, sentence
from engine.space.sight.cover import Cover

STATISTICS = {
    "defense": "Defense",
    "resilience": "Resilience",
    "wounds": "Wounds",
    "vigour": "Vigour",
    "speed": "Speed",
    "idef": "IDef",
    "weapons": "Weapons",
}
ZONES = {"flash-point": "flash point", "ao": "AO", "theater": "Theater"}
_MAP = "flash-point"
_ZONE_NOTES = {
    _MAP: "The flash point is this map: the sweep goes through walls, and finds devices too",
    "ao": "The area of operations lies just off the map: learn who is coming from there, and when",
    "theater": "The theater lies far off the map: learn who is coming from there, and when",
}
_MODES = {
    "sweep": "Search a zone",
    "inspect": "Learn some of one token's statistics",
    "mark": "Mark one token, so that its moves set off Overwatch",
}
# The choice is not optional, so that a policy of taking every reaction does not reveal the token.
_TO_REVEAL = (
    Option("keep-hidden", "Keep it hidden", icon="eye-off"),
    Option("reveal", "Reveal it", icon="eye"),
)


class Scan(SimpleAction):
    id, label, icon, slot, intent = "scan", "Scan", "radar", "brief", "prepare"
    help = "With a scanner: sweep a zone for tokens and devices, inspect a token, or mark one for Overwatch."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        zones = tuple(Option(id, sentence(name), _ZONE_NOTES[id]) for id, name in ZONES.items())
        return (
            option_parameter("mode", "Mode", _MODES),
            Parameter("zone", "option", "Zone", optional=True, options=zones, when=(("mode", "sweep"),)),
            *(replace(TARGET, when=(("mode", mode),)) for mode in ("inspect", "mark")),
        )

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return why_no_gear(situation, actor, "scanner")

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> SimplePlan:
        plan, mode = super().plan(situation, actor, arguments), arguments["mode"]
        if mode == "sweep":
            title = f"Sweep the {ZONES[arguments['zone']]}"
            return replace(plan, title=title, rows=Check.of(situation, actor, "detect").rows)
        target = situation.token(arguments["targets"][0])
        (check_exposed if mode == "mark" else check_not_hidden)(situation, actor, target)
        if not is_located(situation, actor, target):
            actor.ruling.refuse_unless_waived(f"{target.name} has not been revealed: sweep for it first")
        plan = replace(plan, title=f"{mode.capitalize()} → {target.name}")
        if mode == "inspect":
            return replace(plan, rows=self._inspection_rows(actor, target))
        if target.has("marked"):
            raise Refusal(f"{target.name} is already marked")
        check = self._mark_check(situation, actor, target)
        return replace(plan, rows=check.rows, chance=check.chance)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        if arguments["mode"] == "sweep":
            sweep(context, actor, arguments["zone"])
            return
        (id,) = arguments["targets"]
        if arguments["mode"] == "inspect":
            self._inspect(context, actor, id)
        elif self._mark_check(context, actor, context.token(id)).succeeds(context, "to mark"):
            mark_target(context, actor, id)

    def _mark_check(self, situation: Situation, actor: Trooper, target: Trooper) -> Check:
        return against_defense(situation, Check.of(situation, actor, "detect"), actor, target, Cover())

    def _inspection_rows(self, actor: Trooper, target: Trooper) -> tuple[Row, ...]:
        count = min(actor.sheet.skill("detect") // 2, len(unlearned(target, actor.side)))
        if not count:
            is_known = not unlearned(target, actor.side)
            reason = f"All is known of {target.name}" if is_known else "Inspecting takes a Detect skill of 2"
            raise Refusal(reason)
        return (("Learns", counted(count, "statistic")),)

    def _inspect(self, context: Context, actor: Trooper, id: str) -> None:
        for _ in range(actor.sheet.skill("detect") // 2):
            subject = context.token(id)
            unknown = unlearned(subject, actor.side)
            if options := tuple(Option(f"learn:{each}", STATISTICS[each]) for each in unknown):
                prompt = say("What does the scan tell of {}?", subject)
                chosen = context.choose(Choice(actor.id, prompt, options, optional=False, about=id))
                learn(context, actor, id, str(chosen).partition(":")[2])


def mark_target(context: Context, actor: Trooper, id: str) -> None:
    put_and_call_out(
        context, context.token(id).gaining(Condition("marked", actor.id)), "is marked", "Marked", "bad"
    )


def statistic_of(trooper: Trooper, id: str) -> Row:
    sheet, status = trooper.sheet, trooper.status
    weapons = ", ".join(item.name for item in status.inventory.weapons if item.name != UNARMED)
    values = {
        "wounds": f"{status.wounds} of {sheet.max_wounds}",
        "vigour": f"{status.vigour} of {sheet.vigour}",
        "speed": str(speed_of(trooper)),
        "weapons": weapons or "none",
    }
    return STATISTICS[id], values.get(id) or str(getattr(sheet, id))


def unlearned(trooper: Trooper, side: str) -> list[str]:
    return [id for id in STATISTICS if (side, id) not in trooper.status.learned]


def learn(context: Context, learner: Trooper, id: str, statistic: str) -> None:
    subject: Trooper = context.token(id)
    context.put(subject.with_status(learned=(*subject.status.learned, (learner.side, statistic))))
    field = "max_wounds" if statistic == "wounds" else statistic
    carried = tuple(item.spec for item in subject.status.inventory.weapons if item.name != UNARMED)
    fact = carried if statistic == "weapons" else getattr(subject.sheet, field)
    context.note(Scanned(learner.side, id, {field: fact}, tells_health=statistic == "wounds"))
    if not unlearned(context.token(id), learner.side):
        context.note(Revealed(learner.side, id))
    name, value = statistic_of(subject, statistic)
    found = if_own(learner, say("learns {}'s {}: {}", subject, name, value), say("studies {}", subject))
    put_and_log(context, context.token(learner.id), found)


def is_located(situation: Situation, scanner: Trooper, target: Trooper) -> bool:
    """Whether the scanner's side sees the target, or has swept it."""
    allied = situation.scenario.are_allied
    if _is_hidden_by_gm(scanner, target):
        return False
    if allied(scanner.side, target.side) or situation.is_revealed_to(target, scanner.side):
        return True
    allies = (each for each in situation.tokens if allied(scanner.side, each.side))
    eyes = (each for each in allies if not each.asleep and not situation.rules.is_down(each))
    return not is_inside(target) and any(situation.sees(eye, target) for eye in eyes)


def sweep(context: Context, scanner: Trooper, zone: str) -> None:
    there = context.tokens if zone == _MAP else _waiting_in(context, zone)
    allied = context.scenario.are_allied
    standing = (each for each in there if not context.rules.is_down(each))
    strangers = [each for each in standing if not allied(scanner.side, each.side)]
    ds_by_id = {
        each.id: ds for each in strangers if (ds := _ds_to_detect(context, scanner, each)) is not None
    }
    score = _roll_detect(context, scanner, [each for each in strangers if each.id in ds_by_id])
    detected = [each for each in strangers if each.id not in ds_by_id or score >= ds_by_id[each.id]]
    secrets = [each for each in detected if _is_hidden_by_gm(scanner, each)]
    found = [each for each in detected if each not in secrets or _offer_reveal(context, scanner, each)]
    if zone == _MAP:
        _reveal_found(context, scanner, found, ds_by_id)
    else:
        text = _sweep_phrase(scanner, zone, _head_count(context, scanner, found))
        put_and_log(context, context.token(scanner.id), text, *_arrival_notes(context, found))


def _sweep_phrase(scanner: Trooper, zone: str, finds: list[str]) -> Words:
    return say("sweeps the {}{}", ZONES[zone], if_own(scanner, f", and finds {listed(finds)}", ""))


def _is_hidden_by_gm(scanner: Trooper, target: Trooper) -> bool:
    return target.hidden and scanner.side == PLAYERS != target.side


def _ds_to_detect(situation: Situation, scanner: Trooper, target: Trooper) -> int | None:
    """None if the target is found without a test."""
    is_on_the_map = target.id in situation.state.tokens
    if is_on_the_map and is_located(situation, scanner, target):
        return None
    if hiding := target.condition("hidden"):
        return hiding.value
    concealment = sum(gear.concealment for gear in working_gear(situation, target))
    return concealment + (is_on_the_map and situation.is_obscured(target)) or None


def _roll_detect(context: Context, scanner: Trooper, concealed: list[Trooper]) -> int:
    """Roll Detect. The roll is secret if it would tell the players that the GM has hidden a token."""
    if not concealed:
        return 0
    check = Check.of(context, scanner, "detect")
    if not all(_is_hidden_by_gm(scanner, each) for each in concealed):
        return roll_check(context, check, "to sweep").successes - check.needed
    tally = roll_unlogged(context, check)
    text = f"{scanner.name} scores {tally.successes} with Detect to sweep"
    context.log(Entry(text, check.pool.explain(tally), tally.dice, (scanner.id,)), is_secret=True)
    return tally.successes - check.needed


def _offer_reveal(context: Context, scanner: Trooper, secret: Trooper) -> bool:
    """Tell the GM that the sweep would find a hidden token, and return whether the GM reveals it."""
    text = f"{scanner.name}'s sweep would find {secret.name}, which the GM has hidden"
    context.log(Entry(text), is_secret=True)
    if secret.id not in context.state.tokens:
        return False
    if context.choose(Choice(secret.id, say("{}.", text), _TO_REVEAL, optional=False)) != "reveal":
        return False
    context.put(replace(secret, hidden=False))
    return True


def _head_count(situation: Situation, scanner: Trooper, found: list[Trooper]) -> list[str]:
    foes = sum(situation.are_enemies(scanner, each) for each in found)
    return [counted(foes, "foe"), *[counted(len(found) - foes, "bystander")] * (foes < len(found))]


def _reveal_found(context: Context, scanner: Trooper, found: list[Trooper], ds_by_id: dict[str, int]) -> None:
    signals = [
        device
        for device in context.state.devices.values()
        if device.works
        and (device.jams or (device.range and not is_jammed(context, device_cells(context, device))))
        and (device.carrier is None or device.carrier in (each.id for each in found))
    ]
    note_found(context, scanner.side, signals)
    context.note(Swept(scanner.side, tuple(device.id for device in signals)))
    finds = [*_head_count(context, scanner, found), counted(len(signals), "device")]
    put_and_log(context, context.token(scanner.id), _sweep_phrase(scanner, _MAP, finds))
    # Through the scanner's next turn, which is its first chance to inspect or mark them.
    duration = Duration(scanner.id, "end", 1 + context.has_the_turn(scanner))
    for id in (each.id for each in found):
        revealed = context.token(id).losing("hidden").gaining(Condition("revealed", scanner.id, duration))
        context.put(revealed)
        if id in ds_by_id:
            put_and_call_out(context, revealed, "is detected", "Detected", "bad", f"DS {ds_by_id[id]}")


def _group_of(situation: Situation, reserve: Trooper) -> ReinforcementSpec | None:
    """The reinforcement group of a token in reserve. A rider comes with its vehicle."""
    group = (situation.state.reserves.get(reserve.seat.carrier, reserve) if reserve.seat else reserve).group
    return next((each for each in situation.scenario.reinforcements if each.group == group), None)


def _waiting_in(situation: Situation, zone: str) -> list[Trooper]:
    reserves = situation.state.reserves.values()
    return [each for each in reserves if (group := _group_of(situation, each)) and group.zone == zone]


def _arrival_notes(situation: Situation, found: list[Trooper]) -> list[str]:
    names: dict[int | None, list[str]] = {}
    for reserve in found:
        group = _group_of(situation, reserve)
        names.setdefault(group.round if group else None, []).append(reserve.alias or reserve.name)
    return [
        f"{listed(each)}, {f'due by round {round}' if round else 'standing by'}"
        for round, each in names.items()
    ]
