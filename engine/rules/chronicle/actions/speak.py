"""Speech, which networks carry."""

from engine.fight.state.devices import mesh_of
from engine.fight.state.situation import Situation
from engine.fight.state.words import gm_only, list_seen, say
from engine.rules.chronicle.networks import controlled_devices
from engine.rules.chronicle.status import Trooper
from engine.rules.common.actions import speech
from engine.space.sight.cover import CoverOptions
from engine.space.units import TOUCH

_WALLS_ONLY = CoverOptions(windows_count=True, curtains_count=False)


def _radios(situation: Situation, trooper: Trooper) -> list[str]:
    return [device.id for device in controlled_devices(situation, trooper)]


class Speak(speech.Speak):
    help = "Say something, on anyone's turn. It reaches those nearby, and everyone on a shared live network."

    def details(self, situation: Situation, actor: Trooper) -> tuple[str, ...]:
        standing = (each for each in situation.tokens if not situation.rules.is_down(each))
        others = [each for each in standing if each.id != actor.id]
        near = [
            each
            for each in others
            if situation.distance(actor, each) <= situation.rules.settings.earshot + TOUCH
            and situation.space.cover(situation.cells(actor), situation.cells(each), _WALLS_ONLY).sees
        ]
        mesh, radios = mesh_of(situation), _radios(situation, actor)
        far = (each for each in others if each not in near)
        linked = [each for each in far if mesh.chain(radios, _radios(situation, each))]
        ways = (("heard by", near), ("over the network, by", linked))
        lines = tuple(say("{} {}", way, list_seen(hearers)) for way, hearers in ways if hearers)
        return lines or (gm_only("nobody hears"),)
