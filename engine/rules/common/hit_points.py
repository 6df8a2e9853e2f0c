"""Logging damage and healing. The amount that a foe loses would give its armour away."""

from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Die, Modifier, Modifiers, explain_sum, total
from engine.fight.state.log import Callout, Entry, Tone
from engine.fight.state.token import Token
from engine.fight.state.words import Words, explain_parts, if_health_known, if_known, if_own, if_seen, say
from engine.scenario.wording import counted, signed


def if_measured(token: Token, text: str, otherwise: str) -> Words:
    """An amount of damage or healing that the token's sheet or health has changed."""
    return if_known(token, text, if_health_known(token, text, otherwise))


def explain_damage(parts: Modifiers, victim: Token, roller: str | None) -> Words:
    """The sum that a victim takes. The parts that it owns are its protection, and the rest the roller's."""
    if roller is None:
        return if_known(victim, explain_sum(parts))
    protection = tuple(part for part in parts if part.owner == victim.id and part.value < 0)
    as_felt = (Modifier("Damage", total(parts) - total(protection)), *protection)
    return if_known(
        roller, explain_parts(parts), if_known(victim, explain_sum(as_felt)) if protection else None
    )


def log_damage(
    context: Context,
    victim: Token,
    what: str,
    callout: str,
    is_hurt: bool,
    *details: str,
    by: str | None = None,
    is_aimed: bool = True,
    dice: tuple[Die, ...] = (),
    tone: Tone | None = None,
) -> None:
    """The players hear of an unseen victim only if they aimed at it, and then get their own working."""
    unseen = if_own(by, say("{} is hit", victim)) if by and is_aimed else None
    cue = Callout(victim.id, callout, "bad" if is_hurt else "plain")
    text = if_seen(victim, say("{} {}", victim, what), unseen)
    about = (victim.id, by) if by and by != victim.id else (victim.id,)
    context.log(Entry(text, details, dice, about, tone or cue.tone, (cue,), outcome="damage"))


def log_health(context: Context, token: Token, change: int, left: int) -> None:
    """Log a change of hit points that the GM or an ability makes."""
    amount, tally = counted(abs(change), "hit point"), f"hit points {token.status.hp} → {left}"
    if change < 0:
        log_damage(
            context,
            token,
            f"loses {amount}",
            signed(change),
            True,
            if_health_known(token, tally),
            tone="plain",
        )
    elif change:
        text = say("{} regains {}", token, if_health_known(token, amount, "hit points"))
        cue = Callout(token.id, if_health_known(token, signed(change), "Healed"), "good")
        context.log(
            Entry(text, (if_health_known(token, tally),), about=(token.id,), cues=(cue,), outcome="healing")
        )
    else:
        state = if_health_known(token, f"stays at {counted(left, 'hit point')}", "is no better and no worse")
        context.log(Entry(say("{} {}", token, state), about=(token.id,)))
