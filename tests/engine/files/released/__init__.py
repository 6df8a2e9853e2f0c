"""Fights, parties, a scenario and a bundle as each release saved them. Every later version must open them."""

import hashlib
import json
from dataclasses import MISSING, fields
from pathlib import Path

from pydantic import BaseModel

FOLDER = Path(__file__).parent
REGENERATE = "python -m tests.engine.files.released"


def facts_of(fight):
    """They do not depend on which fields the state has."""
    log = "\n".join(str(entry) for record in fight.records for entry in record.entries)
    return {
        "steps": len(fight.records) - 1,
        "log": hashlib.sha256(log.encode()).hexdigest()[:16],
        "cells": " ".join(f"{token.id}@{token.cell[0]},{token.cell[1]}" for token in fight.situation.tokens),
    }


def required_fields(kind):
    if issubclass(kind, BaseModel):
        return [name for name, field in kind.model_fields.items() if field.is_required()]
    return [
        each.name for each in fields(kind) if each.init and each.default is each.default_factory is MISSING
    ]


def facts_of_party(party):
    rules = party.camp.rules
    return {
        token.id: json.loads(
            json.dumps([token.name, rules.running_values(token), rules.conditions_of(token)])
        )
        for token in party.camp.tokens
    }
