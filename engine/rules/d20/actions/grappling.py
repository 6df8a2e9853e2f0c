"""Shoves, grapples and escapes."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar

from engine.fight.actions.action import Action, Aim, Plan
from engine.fight.actions.context import Context
from engine.fight.automation.attacks import is_rerolled, report_attack
from engine.fight.automation.passives import in_attack
from engine.fight.dice.odds import CACHED, Odds, certain
from engine.fight.dice.rolls import total
from engine.fight.mechanics.movement.forced_movement import (
    bearing,
    force_move,
    forced_move_rows,
    forced_route,
)
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import Cause
from engine.fight.state.log import Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.rulings import Aspect
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Condition
from engine.fight.state.words import say
from engine.rules.common.actions.grappling import GRAPPLED, holder_of
from engine.rules.common.attacks import contest_cause, declare_attack
from engine.rules.common.inventory import UNARMED
from engine.rules.common.simple_actions import SimpleAction, SimplePlan, option_parameter, put_and_log
from engine.rules.common.targets import check_reach, check_valid_target
from engine.rules.d20.action_costs import after_one_attack, attack_cost, perk_cost
from engine.rules.d20.attack_plan import advantage_reasons
from engine.rules.d20.attack_resolution import mark_attack_made
from engine.rules.d20.checks import CRITICAL_MARGIN, Check, build_check, dc, physique_or_agility, roll_check
from engine.rules.d20.conditions import apply_condition
from engine.rules.d20.equipment import Trap
from engine.rules.d20.inventory import weapon_named
from engine.rules.d20.status import Fighter
from engine.rules.d20.wielding import Wielding, usual_wielding
from engine.scenario.wording import percent, signed


@dataclass(frozen=True)
class Contest:
    attempt: Check
    resistance: Check | None
    """None if the other side is down, and loses with no roll."""
    critical_from: int | None = None
    """The lowest natural that wins critically, whatever the other side rolls."""

    def judge(self, natural: int, margin: int) -> tuple[bool, bool]:
        """Return whether the attempt wins, and whether it wins critically. A tie fails."""
        is_in_range = self.critical_from is not None and natural >= self.critical_from
        if self.resistance is None:
            return True, is_in_range
        is_critical = margin >= CRITICAL_MARGIN or is_in_range
        return margin > 0 or is_critical, is_critical

    @property
    def chance(self) -> float:
        return _contest_odds(self).chance(lambda verdict: verdict[0])

    @property
    def chance_of_critical(self) -> float:
        return _contest_odds(self).chance(all)

    def roll(self, context: Context, cause: Cause | None = None) -> tuple[bool, bool]:
        """With a `cause` it is an attack, which an ability may roll again."""
        own = roll_check(context, self.attempt)
        theirs = roll_check(context, self.resistance).total if self.resistance else 0
        if cause and not self.judge(own.natural, own.total - theirs)[0] and is_rerolled(context, cause):
            own = roll_check(context, self.attempt)
        return self.judge(own.natural, own.total - theirs)


@lru_cache(CACHED)
def _contest_odds(contest: Contest) -> Odds[tuple[bool, bool]]:
    theirs = contest.resistance.results.map(lambda result: result[1]) if contest.resistance else certain(0)
    return contest.attempt.results.combine(theirs, lambda own, other: contest.judge(own[0], own[1] - other))


@dataclass(frozen=True, kw_only=True)
class ContestPlan(Plan):
    target: str
    knocks_prone: bool = False
    is_extra: bool = False


def _resistance(situation: Situation, fighter: Fighter, *aspects: Aspect) -> Check | None:
    if situation.rules.is_down(fighter):
        return None
    return build_check(fighter, "to resist", (physique_or_agility(fighter),), aspects=aspects)


def _contest_plan(label: str, target: Fighter, contest: Contest) -> ContestPlan:
    resistance = contest.resistance
    resists = [(f"{target.name} resists", signed(total(resistance.modifiers)))] if resistance else []
    critical = [("Critical", percent(contest.chance_of_critical))] if contest.critical_from else []
    return ContestPlan(
        title=f"{label} → {target.name}",
        rows=(*contest.attempt.rows, *resists, *critical),
        chance=contest.chance,
        aims=(Aim(target.id),),
        target=target.id,
    )


class _ContestAction(Action[ContestPlan]):
    slot, intent = "standard", "attack"
    parameters: ClassVar[tuple[Parameter, ...]] = (TARGET,)

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return attack_cost(actor, usual_wielding(actor).rate)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return f"{actor.name}'s fists are stuck" if weapon_named(actor, UNARMED).fault else None

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> ContestPlan:
        target = situation.token(arguments["targets"][0])
        check_valid_target(actor, target)
        check_reach(situation, actor, target, 1)
        if target.size > actor.size + 1:
            raise Refusal(f"{target.name} is too large for {actor.name} to {self.id}")
        plan = _contest_plan(self.label, target, self._contest(situation, actor, target))
        is_extra = perk_cost(situation, actor, self.id) is not None
        return replace(plan, is_extra=is_extra, cause=contest_cause(actor, target, self.id))

    def _contest(self, situation: Situation, actor: Fighter, target: Fighter) -> Contest:
        cause = contest_cause(actor, target, self.id)
        actor, target = (in_attack(situation, each, cause) for each in (actor, target))
        advantages, disadvantages = advantage_reasons(situation, actor, target, True)
        modifiers = (physique_or_agility(actor),)
        attempt = Check(
            actor.id, f"to {self.id}", modifiers, advantages=advantages, disadvantages=disadvantages
        )
        attempt = attempt.boosted(actor, "attack")
        bare_hands = Wielding(actor, weapon_named(actor, UNARMED), "strike")
        critical_from = bare_hands.critical_from if self.id == Shove.id else None
        return Contest(attempt, _resistance(situation, target, "defence"), critical_from)

    def perform(self, context: Context, actor: Fighter, plan: ContestPlan) -> None:
        self._use_up_attack(context, actor, plan)
        assert plan.cause
        if not declare_attack(context, actor.id, plan.target, plan.cause):
            return
        contest = self._contest(context, context.token(actor.id), context.token(plan.target))
        mark_attack_made(context, actor.id, plan.target)
        target = context.token(plan.target)
        is_near = context.reaches(context.token(actor.id), context.cells(target), 1)
        is_rolled = is_near and not target.has("dead")
        has_won, is_critical = contest.roll(context, plan.cause) if is_rolled else (False, False)
        if has_won:
            self.apply_win(context, context.token(actor.id), target, plan, is_critical)
        else:
            context.log(
                Entry(
                    say("{} fails to {} {}", actor, self.id, target),
                    about=(actor.id, target.id),
                    outcome="failure",
                )
            )
        report_attack(context, plan.cause, has_won, is_critical)

    def forgo(self, context: Context, actor: Fighter, plan: ContestPlan) -> None:
        self._use_up_attack(context, actor, plan)
        mark_attack_made(context, actor.id, plan.target)

    def _use_up_attack(self, context: Context, actor: Fighter, plan: ContestPlan) -> None:
        if not plan.is_extra:
            context.put(after_one_attack(actor, usual_wielding(actor).rate))

    @abstractmethod
    def apply_win(
        self, context: Context, actor: Fighter, target: Fighter, plan: ContestPlan, is_critical: bool
    ) -> None: ...


class Shove(_ContestAction):
    id, label, icon = "shove", "Shove", "arrow-expand-right"
    help = "In place of one attack, win a contest to push a foe 5 ft (10 ft on a critical) or knock it prone."
    parameters = (
        TARGET,
        option_parameter("effect", "Effect", {"push": "Push it away from you", "prone": "Knock it down"}),
    )

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> ContestPlan:
        plan = super().plan(situation, actor, arguments)
        if arguments["effect"] == "prone":
            return replace(plan, rows=(*plan.rows, ("Effect", "knocks it prone")), knocks_prone=True)
        target = situation.token(plan.target)
        route = forced_route(situation, target, bearing(situation, actor, target), 1)
        rows = [("Effect", "pushes it 5 ft, or 10 on a critical" if route.steps else "none: it has no room")]
        rows += forced_move_rows(situation, target, route)
        farther = forced_route(situation, target, bearing(situation, actor, target), 2)
        risks = (row for row in forced_move_rows(situation, target, farther) if row not in rows)
        rows += [(f"On a critical, {name.lower()}", text) for name, text in risks]
        return replace(
            plan, rows=(*plan.rows, *rows), route=route if route.steps else None, traveller=target.id
        )

    def apply_win(
        self, context: Context, actor: Fighter, target: Fighter, plan: ContestPlan, is_critical: bool
    ) -> None:
        put_and_log(context, actor, say("shoves {}{}", target, ", critically" * is_critical), target=target)
        if plan.knocks_prone:
            apply_condition(context, target.id, "prone")
        else:
            route = forced_route(context, target, bearing(context, actor, target), 1 + is_critical)
            force_move(context, target.id, route)


class Grapple(_ContestAction):
    id, label, icon = "grapple", "Grapple", "hand-back-right"
    help = "In place of one attack, win a contest to hold a foe still. You can drag it at half speed."

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> ContestPlan:
        plan = super().plan(situation, actor, arguments)
        target = situation.token(plan.target)
        if target.has(GRAPPLED):
            raise Refusal(f"{target.name} is already grappled")
        if target.seat or actor.seat:
            raise Refusal("Nobody can grapple or be grappled while mounted")
        return plan

    def apply_win(
        self, context: Context, actor: Fighter, target: Fighter, plan: ContestPlan, is_critical: bool
    ) -> None:
        put_and_log(context, target.gaining(Condition(GRAPPLED, actor.id)), say("is grappled by {}", actor))


class Escape(SimpleAction):
    id, label, icon, slot, intent = "escape", "Escape", "link-variant-off", "standard", "defend"
    help = "Win a contest against whoever grapples you, or meet the DC of your restraints."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if actor.has(GRAPPLED, "restrained") else f"Nothing holds {actor.name}"

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> SimplePlan:
        plan, holder = super().plan(situation, actor, arguments), holder_of(situation, actor)
        if holder and holder.id not in situation.state.tokens:
            return plan
        test = self._test(situation, actor)
        rows = test.attempt.rows if isinstance(test, Contest) else test.rows
        return replace(plan, rows=rows, chance=test.chance)

    def _test(self, situation: Situation, actor: Fighter) -> Contest | Check:
        attempt = build_check(actor, "to escape", (physique_or_agility(actor),))
        if holder := holder_of(situation, actor):
            return Contest(attempt, _resistance(situation, holder))
        against = dc(self._restraint(actor).value or Trap().dc)
        return replace(attempt, purpose="a check to escape", against=against)

    def _restraint(self, actor: Fighter) -> Condition:
        restraint = actor.condition(GRAPPLED) or actor.condition("restrained")
        assert restraint
        return restraint

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        restraint, test = self._restraint(actor), self._test(context, actor)
        is_free = test.roll(context)[0] if isinstance(test, Contest) else roll_check(context, test).succeeded
        phrase = "breaks free" if is_free else "is still held"
        put_and_log(context, actor.losing(restraint.id) if is_free else actor, phrase)
