"""Turning saved trees into objects: upgrade them to the present version, then build them."""

from typing import Any

from engine.fight.actions.ruleset import RuleSet
from engine.files.saves.classes import SavedClasses, Unknown, fields_of
from engine.files.saves.trees import Node, Rewriter
from engine.files.saves.upgrades import UPGRADES, VERSION


class Decoder:
    """Use one for a whole history, so that its states share what their trees share."""

    def __init__(self, rules: type[RuleSet]) -> None:
        self._classes = SavedClasses(rules)
        self._stages = [*(Rewriter(upgrade.apply) for upgrade in UPGRADES), Rewriter(self._build)]

    def decode(self, tree: Any, version: int) -> Any:
        """A field that the tree lacks takes its default. Raises Unknown."""
        if not 1 <= version <= VERSION:
            raise Unknown(f"version {version}")
        for stage in self._stages[version - 1 :]:
            tree = stage(tree)
        return tree

    def _build(self, node: Node) -> Any:
        kind: Any = self._classes.tagged(node.tag)
        if unknown := node.fields.keys() - fields_of(kind):
            raise Unknown(f"{node.tag}.{min(unknown)}")
        return getattr(kind, "model_construct", kind)(**node.fields)
