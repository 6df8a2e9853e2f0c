import pytest

from engine.files.loading import set_up
from engine.files.problems import BadFile
from engine.rules.uesrpg import UESRPG
from engine.rules.uesrpg.equipment import Armour, Gear, Spell, Weapon
from tests.support import Table, drawn
from tests.test_docs import example


@pytest.mark.parametrize(
    ("shelf", "model"), [("weapons", Weapon), ("armour", Armour), ("gear", Gear), ("spells", Spell)]
)
def test_the_library_loads(shelf, model):
    names = list(UESRPG.library()[shelf])
    assert [model.model_validate(name).name for name in names] == names


def test_the_example_sheet_loads():
    assert UESRPG.sheet_model.model_validate_json(example("rules/uesrpg-sheets.md", "json")).hp == 18


def test_an_empty_sheet_can_fight():
    table = Table("Ab", rules="uesrpg")
    table.attack("A", "b", 20, 4)
    assert table.hp("b") == 16


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ({"weapons": [{"ranges": [9, 5, 1]}]}, "shortest to the longest"),
        ({"weapons": [{"qualities": ["thrown"]}]}, "needs"),
        ({"armour": {"hed": 2}}, "head"),
        ({"spells": [{"level": 8}]}, "7"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(sheet, cause):
    with pytest.raises(BadFile, match=cause):
        set_up(drawn("A", rules="uesrpg", A=sheet))
