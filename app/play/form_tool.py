"""A tool with a few settings, which the strip over the map shows."""

from typing import Any

from PySide6.QtCore import Signal

from app.canvas.overlay import Overlay
from app.canvas.tool import Tool
from app.play.proposals import Proposal
from app.play.session import Remedy, Session
from engine.fight.commands import Need


class FormTool(Tool):
    form_changed = Signal()
    closed = Signal()
    way_out = "Done"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.arguments: dict[str, Any] = {}

    @property
    def title(self) -> str:
        """With none, no strip is shown."""
        return ""

    @property
    def hint(self) -> str:
        return ""

    @property
    def needs(self) -> list[Need]:
        return []

    @property
    def can_confirm(self) -> bool:
        return False

    @property
    def gathers(self) -> bool | None:
        """Whether clicks gather several targets; None if there is no such choice to make."""
        return None

    def gather(self, is_on: bool) -> None: ...

    @property
    def is_under_way(self) -> bool:
        return False

    def set_argument(self, key: str, value: Any) -> None:
        self.arguments[key] = value
        self.form_changed.emit()

    def confirm(self) -> None: ...

    def remedy(self, proposal: Proposal) -> Remedy | None:
        return None

    def settle(self, proposal: Proposal) -> bool:
        """Carry it out and close, or say why not. Returns whether it held either a command or a refusal."""
        if proposal.refusal:
            self._session.refuse(proposal.refusal, self.remedy(proposal))
        elif proposal.commands:
            self._session.perform(*proposal.commands)
            self.close()
        return bool(proposal.refusal or proposal.commands)

    def reset(self) -> None:
        """Forget the gesture that is under way."""
        self.show(Overlay())
        self.form_changed.emit()

    def cancel(self) -> None:
        (self.reset if self.is_under_way else self.close)()

    def close(self) -> None:
        self.closed.emit()


def pick_hint(need: Need) -> str:
    return f"Pick on the map: {need.label[:1].lower()}{need.label[1:]}"
