"""The advantages that a fighter may spend after passing a melee test that the opponent did not."""

from dataclasses import dataclass, replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.conditions import end_condition
from engine.fight.state.questions import Choice, Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Condition, Duration
from engine.fight.state.words import if_known, say
from engine.fight.visibility.stand_ins import as_believed
from engine.rules.common.forecasts import band_note, note_of
from engine.rules.common.simple_actions import put_and_log
from engine.rules.uesrpg.bash_disarm_trip import BASH_DISARM_TRIP
from engine.rules.uesrpg.checks import ContestPlan
from engine.rules.uesrpg.equipment import LOCATIONS, Location, in_words
from engine.rules.uesrpg.status import Fighter
from engine.scenario.wording import sentence

_CHOOSE_LOCATION = Option("choose-location", "Choose the location", icon="target", merit=0.05)
_PRESS = Option("press", "Press: +10 to your next attack", icon="chevron-double-up", merit=0.1)
_OVEREXTEND = Option("overextend", "Overextend: −10 to their next", icon="chevron-double-down")
_OVERWHELM = Option("overwhelm", "Deny opportunity attacks", icon="cancel")
_FREE_CONTESTS = {f"free-{action.id}": action for action in BASH_DISARM_TRIP}
CHOICES = {
    _CHOOSE_LOCATION.id: "Spend an advantage on choosing where the blow lands.",
    "location": "The location chosen, such as location:left-arm. The head if none is named.",
    _PRESS.id: "Spend an advantage on +10 to the next attack on that foe.",
    _OVEREXTEND.id: "Spend an advantage on −10 to the foe's next attack.",
    _OVERWHELM.id: "Spend an advantage on denying the foe its opportunity attacks.",
    **{id: f"Spend an advantage on a {action.label} at no cost." for id, action in _FREE_CONTESTS.items()},
}


@dataclass(frozen=True)
class Advantage:
    use: str | None = None
    location: Location | None = None


def choose_advantage(context: Context, winner_id: str, loser_id: str, rolled: Location | None) -> Advantage:
    """`rolled` is the hit location of the winner's attack, or None if the winner may not change it."""
    winner: Fighter = context.token(winner_id)
    loser: Fighter = context.token(loser_id)
    options = [_CHOOSE_LOCATION] if rolled else []
    if not context.rules.is_down(loser):
        options += [_PRESS, _OVEREXTEND, _OVERWHELM]
        options += [
            _free_contest_option(context, id, winner, loser)
            for id in _FREE_CONTESTS
            if _plan_free_contest(context, id, winner, loser)
        ]
    if not options:
        return Advantage()
    landing = f" The blow is landing on the {in_words(rolled)}." if rolled else ""
    prompt = say("Spend an advantage over {}.{}", loser, landing)
    use = context.choose(Choice(winner.id, prompt, tuple(options), about=loser.id))
    return Advantage(use, _choose_location(context, winner, loser) if use == _CHOOSE_LOCATION.id else None)


def _choose_location(context: Context, winner: Fighter, loser: Fighter) -> Location:
    places = {f"location:{place}": place for place in LOCATIONS}
    armour = {place: loser.sheet.armour.at(place) for place in LOCATIONS}
    believed = as_believed(context, winner.side, loser).sheet.armour
    options = tuple(
        Option(
            id,
            note_of(sentence(in_words(place)), if_known(loser, f"armour {armour[place]}")),
            merit=1 / (1 + believed.at(place)),
        )
        for id, place in places.items()
    )
    chosen = context.choose(
        Choice(winner.id, say("Where does it land?"), options, optional=False, about=loser.id)
    )
    assert chosen
    return places[chosen]


def spend_advantage(context: Context, advantage: Advantage, winner_id: str, loser_id: str) -> None:
    """Apply an advantage after the attack's damage. A chosen location has been applied already."""
    winner: Fighter = context.token(winner_id)
    loser: Fighter = context.token(loser_id)
    if advantage.use is None or context.rules.is_down(winner) or context.rules.is_down(loser):
        return
    if advantage.use == _PRESS.id:
        pressing = winner.gaining(Condition("pressing", loser.id))
        put_and_log(context, pressing, "presses the advantage", say("+10 to the next attack on {}", loser))
    elif advantage.use == _OVEREXTEND.id:
        put_and_log(context, loser.gaining("overextended"), "is overextended", "−10 to the next attack")
    elif advantage.use == _OVERWHELM.id:
        duration = Duration(winner.id, "start" if context.has_the_turn(winner) else "end")
        overwhelmed = loser.gaining(Condition("overwhelmed", duration=duration))
        put_and_log(context, overwhelmed, "is overwhelmed", "no opportunity attacks")
    elif advantage.use in _FREE_CONTESTS and (
        contest := _plan_free_contest(context, advantage.use, winner, loser)
    ):
        _FREE_CONTESTS[advantage.use].perform(context, winner, contest)


def _free_contest_option(situation: Situation, use: str, winner: Fighter, loser: Fighter) -> Option:
    def chance_in(then: Situation) -> float | None:
        contest = _plan_free_contest(then, use, winner, loser)
        return (contest.chance or 0) if contest else None

    action, odds = _FREE_CONTESTS[use], band_note(situation, winner, loser.id, chance_in)
    return Option(use, note_of(f"Free {action.label}", odds), icon=action.icon)


def _plan_free_contest(situation: Situation, use: str, winner: Fighter, loser: Fighter) -> ContestPlan | None:
    try:
        return _FREE_CONTESTS[use].plan(situation, winner, {"targets": (loser.id,)})
    except Refusal:
        return None


def limit_overwhelm(context: Context, winner_id: str) -> None:
    """At the start of a turn, end an overwhelm that was waiting for the end of the winner's previous turn.

    A delayed turn that is never taken has no end. The condition's value marks that the turn has begun.
    """
    for loser in context.tokens:
        overwhelmed = loser.condition("overwhelmed")
        if overwhelmed and overwhelmed.duration == Duration(winner_id, "end"):
            if overwhelmed.value:
                end_condition(context, loser, overwhelmed.id)
            else:
                context.put(loser.gaining(replace(overwhelmed, value=1)))
