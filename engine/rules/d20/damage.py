"""Rolling damage, and what armour and resistance leave of it."""

from dataclasses import dataclass, replace

from engine.fight.context import Context
from engine.fight.dice import Modifier, total
from engine.fight.log import Callout, Die, Entry
from engine.fight.moments import Damaged
from engine.rules.common.notation import Dice
from engine.rules.d20.dying import lose_hit_points
from engine.rules.d20.sheet import DamageType
from engine.rules.d20.status import Fighter
from engine.scenario.wording import signed


@dataclass(frozen=True)
class Damage:
    """Damage before it is rolled."""

    dice: Dice
    type: DamageType
    modifiers: tuple[Modifier, ...] = ()
    is_critical: bool = False

    def critical(self) -> "Damage":
        return replace(self, dice=replace(self.dice, count=self.dice.count * 2), is_critical=True)

    def __str__(self) -> str:
        return f"{replace(self.dice, bonus=self.dice.bonus + total(self.modifiers))} {self.type}"


@dataclass(frozen=True)
class Harm:
    """Damage as it was rolled."""

    damage: Damage
    faces: tuple[int, ...]

    @property
    def amount(self) -> int:
        return max(sum(self.faces) + self.damage.dice.bonus + total(self.damage.modifiers), 0)

    def explain(self) -> str:
        dice = self.damage.dice
        rolled = f"{dice}: {' + '.join(map(str, self.faces))}" if self.faces else f"base {dice.bonus}"
        rolled += f" {signed(dice.bonus)}" if self.faces and dice.bonus else ""
        terms = [rolled, *(f"{part.name} {signed(part.value)}" for part in self.damage.modifiers)]
        return f"{', '.join(terms)} = {self.amount}"


def roll_damage(context: Context, roller: str, damage: Damage) -> Harm:
    return Harm(damage, context.roll(roller, "damage", damage.dice.to_roll))


def suffer(context: Context, id: str, harm: Harm) -> None:
    victim: Fighter = context.token(id)
    amount, workings = _taken(victim, harm)
    left = max(victim.status.hp - amount, 0)
    context.log(
        Entry(
            f"{victim.name} takes {amount} {harm.damage.type}",
            (harm.explain(), *workings, f"hit points {victim.status.hp} → {left}"),
            tuple(Die(harm.damage.dice.sides, face) for face in harm.faces),
            (id,),
            cues=(Callout(id, signed(-amount) if amount else "0", "bad" if amount else "plain"),),
        )
    )
    lose_hit_points(context, victim, amount, harm.damage.is_critical)
    if amount:
        context.announce(Damaged(id, amount))


def _taken(victim: Fighter, harm: Harm) -> tuple[int, list[str]]:
    amount, type, workings = harm.amount, harm.damage.type, []
    if type != "poison" and (reduction := victim.sheet.dr.against(type)):
        amount = max(amount - reduction, 0)
        workings.append(f"Damage Reduction {reduction} leaves {amount}")
    if type in victim.sheet.resistant:
        amount //= 2
        workings.append(f"Resistance halves it to {amount}")
    if type in victim.sheet.vulnerable:
        amount *= 2
        workings.append(f"Vulnerability doubles it to {amount}")
    return amount, workings
