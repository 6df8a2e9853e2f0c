"""The choices for an exported map. It loads no Qt, so that the command line can list them."""

from dataclasses import dataclass
from typing import Literal

ExportView = Literal["mat", "players", "key", "gm"]
Crop = tuple[int, int, int, int]
"""The first column and row that are kept, and then the last."""

PAPERS = ("A4", "A3", "A2", "A1", "A0", "Letter", "Legal", "Tabloid")
UVTT_SUFFIXES = (".uvtt", ".dd2vtt", ".df2vtt")


@dataclass(frozen=True)
class ExportOptions:
    view: ExportView
    paper: str | None = None
    """None is the usual paper of the user's country."""
    crop: Crop | None = None
    saves_ink: bool = False
    level: str | None = None
    """Its id or name. None is every level in a PDF, and otherwise the ground."""


def default_view(suffix: str) -> ExportView:
    return "mat" if suffix.lower() == ".pdf" else "gm"
