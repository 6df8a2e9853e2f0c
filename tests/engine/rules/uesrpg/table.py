"""A table whose tokens all have the same plain sheet, but for what a test changes."""

from tests.support import Table

SWORD = {"name": "sword", "damage": "1d8", "reach": 2}
KNIFE = {"name": "knife", "damage": "1d4", "reach": 1}
BOW = {"name": "bow", "damage": "1d8", "ranges": [3, 5, 7]}
SPELLS = [{"name": form, "form": form, "level": 2} for form in ("touch", "bolt", "ball", "cone", "healing")]
FIGHTER = {
    "magicka": 30,
    "wound_threshold": 12,
    "armour": 2,
    "skills": {"combat": 60, "evade": 50, "athletics": 40, "destruction": 70, "restoration": 50},
    "weapons": [SWORD],
    "spells": SPELLS,
}


def with_sheets(drawing, fields):
    sheets = {mark: {**FIGHTER, **fields.get(mark, {})} for mark in drawing if mark.isalpha()}
    return {"rules": "uesrpg", **fields, **sheets}


def being(*conditions, **sheet):
    return {"token": {"conditions": list(conditions)}, **sheet}


class Arena(Table):
    def __init__(self, drawing, *walls, **fields):
        super().__init__(drawing, *walls, **with_sheets(drawing, fields))

    def ap(self, id):
        return self[id].budget["ap"]

    def stamina(self, id):
        return self[id].status.stamina

    def chance(self, actor, target, action="attack", **arguments):
        return self.plan(action, actor, targets=[target], **arguments).chance

    def clash(self, own, theirs, *choices, action="attack", taking=(), **arguments):
        """A acts on b, and each rolls its faces. b makes these choices, and A those that it is `taking`."""
        dice, react = {"A": own, "b": theirs}, {"A": list(taking), "b": list(choices)}
        return self.do(action, "A", dice=dice, react=react, targets=["b"], **arguments)

    def grappling(self):
        self.clash([50], [90], action="grapple")
        return self
