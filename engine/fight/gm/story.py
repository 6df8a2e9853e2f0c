"""Narration, handouts, the ending, flags and lights."""

from typing import get_args

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import log_for_gm, options
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.log import Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Handout, Verdict
from engine.fight.state.words import openly
from engine.scenario.fields import LONGEST_NAME
from engine.scenario.model import LevelSpec, LightSpec
from engine.scenario.wording import quoted, sentence, unknown

_ON = Parameter("on", "flag", "On", optional=True, if_absent="true")


def flags_of(situation: Situation) -> dict[str, bool]:
    """Whether each is set: the flags that are, and those that a trigger waits for or tests."""
    triggers, flags = situation.scenario.triggers, situation.state.flags
    tested = (part.flag for each in triggers for whole in each.conditions for part in whole.walk())
    return {name: name in flags for name in (*(each.when.flag for each in triggers), *tested, *flags) if name}


def switched_lights(situation: Situation) -> dict[str, bool]:
    """Whether each light that has an id is on."""
    return {each.id: each.on for own in situation.scenario.maps.values() for each in own.lights if each.id}


class Say(GmCommand):
    id, label, icon = "say", "Say", "message-text"
    help = "Tell everyone something, in the log."
    parameters = (Parameter("text", "text", "Words"),)

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if not arguments["text"].strip():
            raise Refusal("There is nothing to say")
        return Plan(title=self.label)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        context.log(Entry(arguments["text"].strip(), tone="heading"))


class ShowHandout(GmCommand):
    id, label, icon = "show-handout", "Show a handout", "image-text"
    help = "Show the players a note, one of the fight's pictures, or both."
    parameters = (
        Parameter("title", "text", "Title", optional=True),
        Parameter("text", "text", "Note", optional=True),
        Parameter("picture", "text", "Picture", optional=True),
    )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        picture, pictures = arguments.get("picture"), situation.loaded.pictures
        if picture and picture not in pictures:
            raise Refusal(sentence(unknown("picture", picture, pictures)))
        if not (picture or arguments.get("text", "").strip()):
            raise Refusal("A handout needs a note or a picture")
        return Plan(title=self.label)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        title, text = (arguments.get(key, "").strip() for key in ("title", "text"))
        number = context.state.handout.number + 1 if context.state.handout else 1
        context.change(handout=Handout(title, text, arguments.get("picture") or None, number))
        heading = f"Handout: {title}" if title else "A handout"
        context.log(Entry(heading, (openly(text),) if text else (), tone="heading"))


class HideHandout(GmCommand):
    id, label, icon = "hide-handout", "Put the handout away", "image-off-outline"
    help = "Take the handout off the table display."

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if situation.state.handout is None:
            raise Refusal("No handout is on show")
        return Plan(title=self.label)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        context.change(handout=None)
        log_for_gm(context, "The GM puts the handout away")


class ShowEnding(GmCommand):
    id, label, icon = "show-ending", "Show the ending", "flag-checkered"
    help = "Tell the players that they have won or lost, with some figures of the fight."
    parameters = (Parameter("result", "option", "Result", options=options(get_args(Verdict))),)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        context.change(verdict=arguments["result"])
        context.log(Entry(sentence(arguments["result"]), tone="heading"))


class SetFlag(GmCommand):
    id, label, icon = "set-flag", "Set a flag", "flag"
    help = "Set or clear a flag, which triggers and abilities can wait for or test."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return Parameter("flag", "text", "Flag", options=options(flags_of(situation))), _ON

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if not 0 < len(arguments["flag"]) <= LONGEST_NAME:
            raise Refusal(f"A flag's name should have 1 to {LONGEST_NAME} characters")
        return Plan(title=self.label)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        flag, is_on, flags = arguments["flag"], arguments.get("on", True), set(context.state.flags)
        context.change(flags=tuple(sorted(flags | {flag} if is_on else flags - {flag})))
        log_for_gm(context, f"The flag {quoted(flag)} is {'set' if is_on else 'cleared'}")


class SetLight(GmCommand):
    id, label, icon = "set-light", "Switch a light", "lightbulb-on"
    help = "Turn on or off one of the map's lights that has an id."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return Parameter("light", "option", "Light", options=options(switched_lights(situation))), _ON

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        id, is_on, scenario = arguments["light"], arguments.get("on", True), context.loaded.intact.scenario

        def switched(lights: tuple[LightSpec, ...]) -> tuple[LightSpec, ...]:
            return tuple(each.model_copy(update={"on": is_on}) if each.id == id else each for each in lights)

        levels: tuple[LevelSpec, ...] = tuple(
            each.model_copy(update={"lights": switched(each.lights)}) for each in scenario.levels
        )
        changes = {"lights": switched(scenario.lights), "levels": levels}
        if changed := {key: value for key, value in changes.items() if value != getattr(scenario, key)}:
            context.change(map_changes={**context.state.map_changes, **changed})
        log_for_gm(context, f"The light {quoted(id)} is {'on' if is_on else 'off'}")


class ToggleLight(SetLight):
    id, label = "toggle-light", "Toggle a light"
    help = "Turn a light off if it is on, and on if it is off."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return super().needs(situation)[:1]

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        super().perform(context, {**arguments, "on": not switched_lights(context)[arguments["light"]]}, plan)
