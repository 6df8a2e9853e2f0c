"""Hiding, and the scans that find, size up and mark."""

from dataclasses import replace

from engine.fight.actions import Row
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.networking import cells_of, is_jammed, note_found
from engine.fight.questions import Choice, Option, Refusal
from engine.fight.situation import Situation
from engine.fight.state import Condition, Duration
from engine.rules.chronicle.statistics import STATISTICS, learn, unlearned
from engine.rules.chronicle.status import Trooper, gear_of, has_gear, is_inside
from engine.rules.chronicle.targeting import against_defense, check_exposed, check_known
from engine.rules.chronicle.trials import Check, roll
from engine.rules.common.deeds import Deed, Errand, option_need, record, report
from engine.rules.common.hiding import watchers
from engine.rules.common.turns import has_the_turn
from engine.scenario.model import PLAYERS
from engine.scenario.wording import counted
from engine.space.cover import Cover

_ZONES = (Option("flash-point", "Flash point"), Option("ao", "AO"), Option("theater", "Theater"))


class Hide(Deed):
    id, label, icon, slot, intent = "hide", "Hide", "eye-off", "tactical", "defend"
    help = "Out of sight or obscured, roll Stealth to become hidden. Your successes are the DS to detect you."

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        if actor.has("hidden"):
            return f"{actor.name} is already hidden"
        if situation.is_obscured(actor) or is_inside(actor):
            return None
        foe = next((foe for foe in watchers(situation, actor) if situation.sees(foe, actor)), None)
        return f"{actor.name} is in sight of {foe.name}" if foe else None

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        check = Check.of(context, actor, "stealth")
        ds = max(roll(context, check, "to hide").successes - check.needed, 0)
        hidden = context.token(actor.id).losing("revealed").gaining(Condition("hidden", value=ds))
        record(context, hidden, "is hidden", f"DS {ds} to detect")


def ds_to_detect(situation: Situation, target: Trooper) -> int | None:
    """None if it takes no test."""
    if hiding := target.condition("hidden"):
        return hiding.value
    return sum(gear.concealment for gear in gear_of(target)) + situation.is_obscured(target) or None


def _is_located(situation: Situation, actor: Trooper, target: Trooper) -> bool:
    return situation.is_revealed_to(target, actor.side) or situation.sees(actor, target)


class Scan(Deed):
    id, label, icon, slot, intent = "scan", "Scan", "radar", "brief", "prepare"
    help = "With a scanner: sweep a zone for tokens and devices, inspect a token, or mark one for Overwatch."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Need, ...]:
        return (
            option_need("mode", "Mode", ("sweep", "inspect", "mark")),
            Need("zone", "option", "Zone", optional=True, options=_ZONES, when=(("mode", "sweep"),)),
            *(replace(TARGET, when=(("mode", mode),)) for mode in ("inspect", "mark")),
        )

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if has_gear(actor, "scanner") else f"{actor.name} has no scanner"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> Errand:
        errand, mode = super().plan(situation, actor, arguments), arguments["mode"]
        if mode == "sweep":
            return replace(errand, title="Sweep", rows=Check.of(situation, actor, "detect").rows)
        target = situation.token(arguments["targets"][0])
        (check_exposed if mode == "mark" else check_known)(situation, actor, target)
        if ds_to_detect(situation, target) is not None and not _is_located(situation, actor, target):
            raise Refusal(f"{target.name} has not been revealed: sweep for it first")
        errand = replace(errand, title=f"{mode.capitalize()} → {target.name}")
        if mode == "inspect":
            return replace(errand, rows=self._inspection_rows(actor, target))
        if target.has("marked"):
            raise Refusal(f"{target.name} is already marked")
        check = self._marking(situation, actor, target)
        return replace(errand, rows=check.rows, chance=check.chance)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        if arguments["mode"] == "sweep":
            self._sweep(context, actor, next(zone for zone in _ZONES if zone.id == arguments["zone"]))
            return
        (id,) = arguments["targets"]
        if arguments["mode"] == "inspect":
            self._inspect(context, actor, id)
        elif (check := self._marking(context, actor, context.token(id))).passes(
            roll(context, check, "to mark")
        ):
            mark(context, actor, id)

    def _marking(self, situation: Situation, actor: Trooper, target: Trooper) -> Check:
        return against_defense(situation, Check.of(situation, actor, "detect"), actor, target, Cover())

    def _inspection_rows(self, actor: Trooper, target: Trooper) -> tuple[Row, ...]:
        count = min(actor.sheet.skill("detect") // 2, len(unlearned(target, actor.side)))
        if not count:
            is_known = not unlearned(target, actor.side)
            raise Refusal(
                f"All is known of {target.name}" if is_known else "Inspecting takes a Detect skill of 2"
            )
        return (("Learns", counted(count, "statistic")),)

    def _inspect(self, context: Context, actor: Trooper, id: str) -> None:
        for _ in range(actor.sheet.skill("detect") // 2):
            subject = context.token(id)
            if options := tuple(
                Option(f"learn:{each}", STATISTICS[each]) for each in unlearned(subject, actor.side)
            ):
                prompt = f"What does the scan tell of {subject.name}?"
                chosen = context.choose(Choice(actor.id, prompt, options, optional=False, about=id))
                learn(context, actor, id, str(chosen).partition(":")[2])

    def _sweep(self, context: Context, actor: Trooper, zone: Option) -> None:
        check = Check.of(context, actor, "detect")
        if zone is not _ZONES[0]:
            roll(context, check, f"to sweep the {zone.label}, for the GM to tell")
            return
        foes = [foe for foe in context.foes_of(actor) if not (foe.hidden and actor.side == PLAYERS)]
        bars = {
            foe.id: ds
            for foe in foes
            if (ds := ds_to_detect(context, foe)) is not None and not _is_located(context, actor, foe)
        }
        score = roll(context, check, "to sweep").successes - check.needed if bars else 0
        found = [foe for foe in foes if foe.id not in bars or score >= bars[foe.id]]
        signals = [
            device
            for device in context.state.devices.values()
            if device.works
            and (device.jams or (device.range and not is_jammed(context, cells_of(context, device))))
            and (device.carrier is None or device.carrier in (foe.id for foe in found))
        ]
        note_found(context, actor.side, signals)
        tally = f"{counted(len(found), 'foe')} and {counted(len(signals), 'device')}"
        record(context, context.token(actor.id), f"sweeps the flash point, and finds {tally}")
        # Through the scanner's next turn, which is its first chance to inspect or mark them.
        duration = Duration(actor.id, "end", 1 + has_the_turn(context, actor))
        for foe in found:
            revealed = foe.losing("hidden").gaining(Condition("revealed", actor.id, duration))
            context.put(revealed)
            if foe.id in bars:
                report(context, revealed, "is detected", "Detected", "bad", f"DS {bars[foe.id]}")


def mark(context: Context, actor: Trooper, id: str) -> None:
    report(context, context.token(id).gaining(Condition("marked", actor.id)), "is marked", "Marked", "bad")
