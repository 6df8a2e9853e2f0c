"""`Watch`: anything on the map that waits for an event. All fire through one chain, as held actions do."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from threading import Lock

from engine.fight.actions.context import Chain, Context
from engine.fight.state.events import Event
from engine.fight.state.log import Entry

MOST_FIRINGS = 50
"""In one chain."""
_FRAMES_A_FIRING = 200
"""Several times the stack that lies between one firing and the next, if that is by way of an attack."""
_RECURSION_LIMIT = Lock()


class Watch(ABC):
    """A trigger, a goal, a reinforcement or a trap."""

    key: Hashable

    @abstractmethod
    def set_off_by(self, context: Context, event: Event) -> Sequence[str | None]:
        """One entry for each time that it is to fire now: the token that set it off, if any did."""

    @abstractmethod
    def fire(self, context: Context, other: str | None) -> None: ...


def may_fire(context: Context, key: Hashable) -> bool:
    """Nothing is set off by its own effects, and a chain has an end. Logs the first time that it is met."""
    chain = context.chain
    if chain is None or key in chain.keys:
        return chain is None
    if len(chain.firings) < MOST_FIRINGS:
        return True
    if None not in chain.firings:
        text = f"A chain of abilities and triggers stops after {len(chain.firings)} firings"
        context.log(Entry(text, tone="bad"), is_secret=True)
        chain.firings.extend([None] * MOST_FIRINGS)
    return False


def fire(context: Context, key: Hashable, effects: Callable[[], object]) -> None:
    """Run the effects as a link of the present chain, or as the start of a new one."""
    outer = context.chain
    context.chain = Chain((*outer.keys, key), outer.firings) if outer else Chain((key,), [])
    context.chain.firings.append(key)
    context.firings += 1
    _widen_stack(_FRAMES_A_FIRING)
    try:
        effects()
    finally:
        context.chain = outer
        _widen_stack(-_FRAMES_A_FIRING)


def _widen_stack(frames: int) -> None:
    """Each firing brings its own room, so a chain runs the same however deep its caller is."""
    with _RECURSION_LIMIT:
        sys.setrecursionlimit(sys.getrecursionlimit() + frames)
