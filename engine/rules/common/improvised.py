"""The fields of the small form for a creature that the GM makes up on the spot."""

from engine.fight.state.commands import Parameter


def whole_field(key: str, label: str, usual: int, most: int, least: int = 0) -> Parameter:
    return Parameter(key, "whole", label, optional=True, bounds=(least, most), if_absent=str(usual))


def dice_field(key: str, label: str, usual: str) -> Parameter:
    return Parameter(key, "dice", label, optional=True, if_absent=usual)


def range_field(unit: str) -> Parameter:
    return Parameter("range", "number", f"Range ({unit})", optional=True, bounds=(0, 9999), if_absent="melee")
