"""The libraries as the editor offers them: the game's own, and the designer's."""

from typing import Any, get_args

from pydantic import BaseModel

from app.editor.draft import Draft
from app.folders import fights_folder
from app.forms import Stock
from engine.editing.library import SHELVES, OwnLibrary, expanded
from engine.scenario.problems import BadFile


def own_library(draft: Draft) -> OwnLibrary:
    return OwnLibrary(fights_folder().with_name("library"), type(draft.situation.rules))


def own_shelves(draft: Draft) -> dict[str, dict[str, Any]]:
    try:
        return own_library(draft).read()
    except BadFile as error:
        draft.refuse(str(error))
        return {shelf: {} for shelf in SHELVES}


def stock_for(draft: Draft) -> Stock:
    """By the key of each field that can be filled from a shelf."""
    rules, own, stock = draft.situation.rules, own_shelves(draft), {}
    for shelf, entries in rules.library().items():
        field = rules.sheet_model.model_fields.get(shelf)
        kinds = (field.annotation, *get_args(field.annotation)) if field else ()
        if model := next(
            (each for each in kinds if isinstance(each, type) and issubclass(each, BaseModel)), None
        ):
            yours = {f"{name} (yours)": each for name, each in own.get(shelf, {}).items()}
            stock[shelf] = stock[shelf.removesuffix("s")] = yours | {
                name: expanded(model, name) for name in entries
            }
    return stock
