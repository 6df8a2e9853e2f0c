"""The critical miss table."""

from dataclasses import replace

from engine.fight.context import Context
from engine.fight.log import Callout, Die, Entry
from engine.rules.d20.belongings import let_go
from engine.rules.d20.damage import Damage, roll_damage, suffer
from engine.rules.d20.status import Fighter, arm_named, with_arm
from engine.rules.d20.wielding import Wielding


def fumble(context: Context, wielding: Wielding, damages: tuple[Damage, ...]) -> None:
    fighter: Fighter = context.token(wielding.fighter.id)
    arm = arm_named(fighter, wielding.arm.name)
    (face,) = context.roll(fighter.id, "the critical miss table", (100,))

    def report(result: str) -> None:
        text, cue = f"Critical miss: {fighter.name}, {result.lower()}", Callout(fighter.id, result, "bad")
        context.log(Entry(text, (f"d100 {face}",), (Die(100, face),), (fighter.id,), "bad", (cue,)))

    if face <= 33 and wielding.mode == "shoot" and arm.weapon.is_gun:
        report("Misfire")
        context.put(with_arm(fighter, replace(arm, fault="jammed")))
    elif face <= 33 and wielding.is_melee:
        report("Stuck")
        context.put(with_arm(fighter, replace(arm, fault="stuck", is_jammed_too=arm.fault == "jammed")))
    elif face <= 66:
        report("Off-balance")
        context.put(fighter.gaining("off-balance"))
    elif arm.is_natural:
        report("Self-inflicted")
        suffer(context, fighter.id, *(roll_damage(context, fighter.id, damage) for damage in damages))
    else:
        report("Weapon dropped")
        let_go(context, fighter, arm.name, fighter.cell)
