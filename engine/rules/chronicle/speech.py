"""Speech, which networks carry."""

from engine.fight.situation import Situation
from engine.rules.chronicle.access import chain_to, own_devices
from engine.rules.chronicle.status import Trooper
from engine.rules.common import speech
from engine.scenario.wording import listed
from engine.space.units import TOUCH


class Speak(speech.Speak):
    help = "Say something, on anyone's turn. It reaches those nearby, and everyone on a shared live network."

    def details(self, situation: Situation, actor: Trooper) -> tuple[str, ...]:
        others = [
            each for each in situation.tokens if each.id != actor.id and not situation.rules.is_down(each)
        ]
        near = [
            each
            for each in others
            if situation.distance(actor, each) <= situation.rules.settings.earshot + TOUCH
        ]
        linked = [
            each
            for each in others
            if each not in near and chain_to(situation, actor, own_devices(situation, each))
        ]
        ways = (("heard by", near), ("over the network, by", linked))
        return tuple(
            f"{way} {listed([each.name for each in hearers])}" for way, hearers in ways if hearers
        ) or ("nobody hears",)
