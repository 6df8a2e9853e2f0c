"""What the hover card says of a cell."""

import pytest

from app.play.clicking.hover_card import cover_rows
from tests.support import Table, wall


@pytest.mark.parametrize("ends", [((2, -1), (2, 5)), ((2, 5), (2, -1))])
def test_a_cell_is_exposed_to_foes_who_watch_it_through_a_one_way_wall(ends):
    table = Table("A..b ...c ...d ...e", wall("wall", *ends, one_way="sight"))
    situation = table.situation
    rows = dict(cover_rows(situation, table["A"], (1, 1)))
    assert ("Exposed to" in rows) == situation.cover(table["b"], table["A"]).sees
