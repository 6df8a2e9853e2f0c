import pytest

from engine.editing import links, parts
from engine.editing.devices import DEVICE_PRESETS, with_cable
from engine.editing.documents import grid_of, resize_map
from engine.editing.links import Link
from engine.editing.parts import Part
from engine.editing.references import without_broken_links
from engine.fight.state.devices import mesh_of
from engine.fight.state.sentences import Wording
from engine.fight.state.situation import Situation
from engine.files.scenarios.loading import set_up
from tests.support import Table, drawn, wall

LEVER, GATE, LAMP, AREA = Part("fixtures", 0), Part("walls", 0), Part("lights", 0), Part("triggers", 0)
BANDITS = [Part("tokens", 1), Part("tokens", 2)]


def situation_of(document):
    setup = set_up(document, 0)
    return Situation(setup.loaded, setup.state)


@pytest.fixture
def linked():
    bandit = {"token": {"group": "bandits"}}
    document = drawn(
        "A.....bc ........ ........",
        wall("door", (3, 0), (3, 1), id="gate"),
        b=bandit,
        c=bandit,
        lights=[{"point": [1, 1]}],
        fixtures=[{"id": "lever", "cell": [1, 0]}],
        triggers=[{"when": {"enters": [[4, 0]]}}],
    )
    for link in (Link(LEVER, GATE), Link(LEVER, LAMP), Link(AREA, BANDITS[0])):
        document = links.with_link(document, link)
    return document


def edited(document, part, **changes):
    return without_broken_links(
        document, parts.replace_entry(document, part, parts.entry_of(document, part) | changes)
    )


def deleted(document, *gone):
    return without_broken_links(document, parts.remove_parts(document, gone))


def test_links_are_triggers_that_read_as_sentences(linked):
    situation = situation_of(linked)
    assert [Wording.of(situation).sentence(each) for each in situation.scenario.triggers] == [
        "When one of the players enters an area of 1 cell, halt whoever is moving, "
        "reveal bandits and wake bandits.",
        "When the lever is used, open or shut the door gate and switch light off or on.",
    ]
    assert [each.hidden and each.asleep for each in situation.tokens] == [False, True, True]
    assert links.links_in(linked) == [
        *(Link(AREA, each) for each in BANDITS),
        Link(LEVER, GATE),
        Link(LEVER, LAMP),
    ]


def test_links_survive_renaming(linked):
    document = linked
    for part, changes in [(LEVER, {"id": "x"}), (GATE, {"id": "y"}), (LAMP, {"id": "z"})]:
        document = edited(document, part, **changes)
    for part in BANDITS:
        document = edited(document, part, group="thieves")
    assert links.links_in(document) == links.links_in(linked)


def test_a_link_goes_with_either_end(linked):
    assert Link(LEVER, GATE) not in links.links_in(links.without_link(linked, Link(LEVER, GATE)))
    assert [each["do"] for each in deleted(linked, GATE)["triggers"][1]["do"]] == ["toggle-light"]
    assert len(edited(linked, GATE, kind="wall")["triggers"][1]["do"]) == 1
    assert (
        deleted(linked, LEVER)["triggers"]
        == deleted(linked, GATE, LAMP)["triggers"]
        == linked["triggers"][:1]
    )
    assert deleted(linked, BANDITS[0])["triggers"] == linked["triggers"]
    assert deleted(linked, *BANDITS)["triggers"] == linked["triggers"][1:]


def test_copies_work_each_other_or_else_the_originals(linked):
    clip = parts.copy_parts(linked, [LEVER, GATE, AREA, *BANDITS])
    document, _ = parts.paste_parts(linked, grid_of(linked), clip, (0, 2))
    lever, area = Part("fixtures", 1), Part("triggers", 2)
    assert set(links.links_in(document)) - set(links.links_in(linked)) == {
        *(Link(lever, Part("walls", 1)), Link(lever, LAMP)),
        *(Link(area, Part("tokens", 3)), Link(area, Part("tokens", 4))),
    }
    assert document["triggers"][2]["when"]["enters"] == [[4, 2]]
    elsewhere, _ = parts.paste_parts(drawn("A......."), grid_of(linked), clip, (0, 0))
    assert [each["do"] for each in elsewhere["triggers"][1]["do"]] == ["set-door"]


def test_an_area_moves_with_the_map(linked):
    assert resize_map(linked, 10, 4, 2, 1)["triggers"][0]["when"]["enters"] == [[6, 1]]


@pytest.mark.parametrize("networks", [([], []), (["a"], []), ([], ["b"]), (["a"], ["b"])])
def test_a_cable_puts_its_ends_on_one_network(networks):
    devices = [
        {"id": f"d{n}", "cell": [n, 0], **DEVICE_PRESETS["server"], "networks": networks[n]} for n in (0, 1)
    ]
    document = drawn("..A", rules="chronicle", devices=devices)
    document, _ = with_cable(document, situation_of(document), ("d0", "d1"))
    assert mesh_of(situation_of(document)).chain(["d0"], ["d1"]) == ("d0", "d1")


@pytest.mark.parametrize("cut", [[GATE], [GATE, LAMP], BANDITS])
def test_what_is_cut_and_pasted_is_linked_as_before(linked, cut):
    clip, without = parts.copy_parts(linked, cut), deleted(linked, *cut)
    lost = [linked["triggers"][each] for each in links.triggers_working(linked, clip)]
    pasted, _ = parts.paste_parts(without, grid_of(without), clip, (0, 1))
    assert set(links.links_in(links.with_links_restored(without, pasted, lost))) >= {
        Link(LEVER, GATE),
        Link(LEVER, LAMP),
    }
    assert len(links.links_in(links.with_links_restored(without, pasted, lost))) == 4


def test_a_lever_works_both_ways_and_an_area_only_opens(linked):
    table = Table(
        "Ab",
        **{key: linked[key] for key in ("grid", "walls", "lights", "fixtures")},
        triggers=linked["triggers"][1:],
    )
    table.do("end-combat")
    for state, is_on in (("open", False), ("closed", True)):
        table.do("interact", "A", thing="lever")
        assert (table.situation.state.doors["gate"].state, table.situation.scenario.lights[0].on) == (
            state,
            is_on,
        )
    assert links.with_link(linked, Link(AREA, GATE))["triggers"][0]["do"][-1]["state"] == "open"
