from pathlib import Path

import numpy as np
import pytest

from engine.editing.documents import editable_document, grid_of, new_document
from engine.editing.grid_fitting import dragged_lattice, with_grid_fitted, with_picture
from engine.fight.state.questions import Refusal
from engine.files.importers.drawn_grid.lattice import Lattice
from engine.files.importers.drawn_grid.marks import line_marks
from engine.files.importers.drawn_grid.search import snapped_to_lines
from engine.files.importers.picture import grid_of_picture
from engine.files.scenarios.bundled import bundled_scenarios
from engine.files.scenarios.loading import load, set_up
from tests.engine.files.importers.gridded import SQUARES, assert_lies_on, gridded, ground, saved

SHAPES = ["square", "hex-pointy", "hex-flat"]


def pictured(shape="square", **parts):
    return (
        new_document("A", "freeform", shape, 10, 8)
        | {"picture": {"file": "a.png", "size": [10, 7.3]}}
        | parts
    )


def on_art(document, point):
    picture = document["picture"]
    return pytest.approx((np.subtract(point, picture.get("origin", 0)) / picture["size"]).tolist())


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("is_squashed", [False, True])
def test_a_fitted_grid_has_its_landmarks_where_the_drag_had_and_crops_nothing(shape, is_squashed):
    start = (2.2, 1.7)
    end = (5.1, 5.2) if is_squashed else (2.2, 5.2) if shape == "hex-flat" else (5.7, 1.7)
    document = pictured(shape, walls=[{"points": [list(start), list(end)]}])
    fitted = with_grid_fitted(document, dragged_lattice(document, start, end, 5, is_squashed))
    grid, picture, ends = grid_of(fitted), fitted["picture"], fitted["walls"][0]["points"]
    for before, after in zip((start, end), ends, strict=True):
        assert on_art(fitted, after) == on_art(document, before).expected
        assert grid.landmark_near(after) == pytest.approx(tuple(after))
    assert grid.distance(*(grid.cell_at((x + 0.01, y + 0.01)) for x, y in ends)) == 5
    assert min(picture["origin"]) >= 0
    spare = np.subtract(grid.extent, picture["origin"]) - picture["size"]
    assert spare.min() > -1e-9 and spare.max() < 1


def test_terrain_keeps_its_area_and_tokens_their_places():
    tokens = [{"id": "a", "cell": [1, 1], "size": 2}, {"id": "b", "cell": [6, 3]}]
    document = pictured(tokens=tokens, terrain=[{"kind": "difficult", "cells": [[4, 2]]}])
    fitted = with_grid_fitted(document, Lattice.of("square", (1 / 3, 1 / 3)))
    assert sorted(fitted["terrain"][0]["cells"]) == [[x, y] for x in (12, 13, 14) for y in (6, 7, 8)]
    assert [token["cell"] for token in fitted["tokens"]] == [[5, 5], [19, 10]]


def test_on_a_coarser_grid_nothing_is_lost_and_tokens_do_not_share_a_cell():
    tokens = [{"id": id, "cell": [number, 0]} for number, id in enumerate("abc")]
    goals = [{"kind": "reach", "cells": [[6, 6]]}]
    document = pictured(tokens=tokens, goals=goals, start_cells=[[3, 3], [4, 3]])
    fitted = with_grid_fitted(document, Lattice.of("square", (3, 3)))
    assert len({tuple(token["cell"]) for token in fitted["tokens"]}) == 3
    assert (fitted["goals"][0]["cells"], len(fitted["start_cells"])) == ([[2, 2]], 2)


@pytest.mark.parametrize("name", sorted(bundled_scenarios())[:3])
def test_a_scenario_comes_back_from_a_finer_grid_as_it_was(name):
    document = editable_document(load(bundled_scenarios()[name]).loaded)
    document["picture"] = {"file": "a.png", "size": list(grid_of(document).extent)}
    shape = document["grid"]["shape"]
    fine = with_grid_fitted(document, Lattice(shape, (1 / 3, 1 / 3), Lattice.of(shape).centre))
    back = with_grid_fitted(fine, Lattice.of(shape, (3, 3), fine["picture"]["origin"]))
    assert back["grid"] == document["grid"]
    assert [each["cell"] for each in back["tokens"]] == [each["cell"] for each in document["tokens"]]
    set_up(back)


def test_a_grid_beyond_the_limit_is_refused():
    with pytest.raises(Refusal, match="limit is 1,000"):
        with_grid_fitted(pictured(), Lattice.of("square", (0.001, 0.001)))


@pytest.mark.parametrize("truth", [SQUARES, Lattice("hex-pointy", (48, 39), (200, 150))])
def test_a_rough_fit_snaps_to_the_lines_that_it_was_aimed_at(truth):
    marks = line_marks(saved(gridded(truth)))
    (width, height), (x, y) = truth.unit, truth.centre
    exact = snapped_to_lines(marks, Lattice(truth.shape, (width * 1.03, height * 0.98), (x + 3, y - 2)))
    assert (
        exact.unit == pytest.approx(truth.unit, rel=0.005) and truth.cells_from_a_centre(exact.centre) < 0.05
    )
    assert snapped_to_lines(marks, Lattice(truth.shape, (width * 1.3, height * 1.3), (x, y))) is None


def test_a_new_picture_moves_nothing_and_cuts_nothing_off():
    parts = {"walls": [{"points": [[1, 1], [3, 1]]}], "terrain": [{"kind": "difficult", "cells": [[29, 2]]}]}
    document = new_document("A", "freeform", "square", 30, 20) | parts
    fitted = with_picture(document, "a.jpg", grid_of_picture(saved(gridded()), Path("a.jpg")))
    assert_lies_on(fitted["picture"], "square", SQUARES)
    assert {key: fitted[key] for key in parts} == parts and grid_of(fitted).extent == (30, 12)


def test_the_gridless_version_of_a_picture_takes_its_place():
    document = pictured()
    for name, image in (("a.jpg", gridded()), ("b.jpg", ground())):
        document = with_picture(document, name, grid_of_picture(saved(image), Path(name)))
    assert_lies_on(document["picture"], "square", SQUARES)
    assert document["picture"]["file"] == "b.jpg" and not document["picture"].get("has_grid")
