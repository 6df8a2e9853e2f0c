"""The GM's commands. They work in every game, cost nothing, and are logged and undone like any action."""

from engine.fight.actions import Directive
from engine.fight.forcing import Compel, Push
from engine.fight.gm import (
    combats,
    customs,
    health,
    newcomers,
    order,
    remap,
    roster,
    secrets,
    sheets,
    sides,
    sketches,
)
from engine.fight.templates import PlaceTemplate, RemoveTemplate
from engine.fight.triggers import FireTrigger

DIRECTIVES: dict[str, Directive] = {
    directive.id: directive
    for directive in (
        *(health.Damage(), health.Heal(), health.SetCondition(), health.ClearCondition(), sheets.EditSheet()),
        *(
            FireTrigger(),
            order.GiveTurn(),
            order.SkipTurn(),
            order.DelayTurn(),
            order.SetInitiative(),
        ),
        *(
            secrets.Hide(),
            secrets.Reveal(),
            secrets.Mask(),
            secrets.Unmask(),
            roster.Place(),
            roster.Remove(),
        ),
        *(
            order.Reorder(),
            newcomers.Add(),
            roster.PlaceThing(),
            roster.RemoveThing(),
            Push(),
            Compel(),
            PlaceTemplate(),
            RemoveTemplate(),
        ),
        *(
            secrets.SetDoor(),
            secrets.RevealThing(),
            secrets.PaintFog(),
            secrets.ClearFog(),
            health.RollDice(),
        ),
        *(combats.StartCombat(), combats.JoinCombat(), combats.EndCombat(), combats.Rest()),
        *(combats.Wake(), combats.Sleep(), combats.CallIn(), sides.ChangeSide(), sides.SetAlliance()),
        *(health.DamageWithSaves(), sketches.Draw(), sketches.Erase()),
        *(customs.SetReaction(), customs.SetDice(), customs.ShowOdds(), remap.EditMap()),
    )
}
