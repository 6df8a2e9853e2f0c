"""The GM's commands. They work in every game, cost nothing, and are logged and undone like any action."""

from engine.fight.actions import Directive
from engine.fight.forcing import Compel, Push
from engine.fight.gm import customs, health, order, remap, roster, secrets, sheets
from engine.fight.templates import PlaceTemplate, RemoveTemplate
from engine.fight.triggers import FireTrigger
from engine.fight.turns import Wake

DIRECTIVES: dict[str, Directive] = {
    directive.id: directive
    for directive in (
        *(health.Damage(), health.Heal(), health.SetCondition(), health.ClearCondition(), sheets.EditSheet()),
        *(
            Wake(),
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
            roster.Add(),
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
        *(customs.SetReaction(), customs.SetDice(), customs.ShowOdds(), remap.EditMap()),
    )
}
