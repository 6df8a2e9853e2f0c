"""What the players are told of a line of the log, or of a question.

It is decided by the fields of `Words`. Plain text has none, so it is told whole or not at all.
"""

from collections.abc import Iterable
from string import Formatter

from engine.fight.state.copying import changed
from engine.fight.state.devices import found_devices
from engine.fight.state.log import Callout, Cue, Entry, Flash, Slide, Strike
from engine.fight.state.questions import Option, Question, Roll
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.state.words import NOBODY, Listing, Name, Phrase, Secret, Words, list_words, say
from engine.fight.visibility.side_sight import SideSight
from engine.scenario.model import PLAYERS
from engine.scenario.wording import sentence

SOMEONE = "someone"


class _TrueName(str):
    """It keeps its case, even at the start of a line."""


class Redactor:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._side_sight = SideSight(situation, PLAYERS)
        self._seen: dict[str, bool] = {}

    def entry(self, entry: Entry) -> Entry | None:
        """The line as the players are told it, or None if they are not."""
        about = tuple(filter(self._sees, entry.about))
        cues = tuple(filter(None, map(self._visible_cue, entry.cues)))
        if not (about or cues or (entry.tone == "heading" and not entry.about)):
            return None
        for cue in cues:
            if isinstance(cue, Slide) and cue not in entry.cues:
                token = self._situation.token(cue.token)
                text = f"{sentence(token.alias) if token.alias else token.name} moves"
                return Entry(text, about=(token.id,), cues=cues, actor=token.id)
        is_safe = isinstance(entry.text, Words) or self._may_name(entry.about)
        if not (text := self.line(entry.text if is_safe else self._outline(entry)) or ""):
            return None
        subject = entry.about[0] if entry.about else NOBODY
        return Entry(
            text,
            tuple(filter(None, (self._detail(each, subject, entry.about) for each in entry.details))),
            tuple(die for die in entry.dice if self._knows_sheet(die.roller or subject)),
            about,
            entry.tone,
            cues,
            actor=entry.actor if entry.actor and self._sees(entry.actor) else None,
            targets=tuple(filter(self._sees, entry.targets)),
            outcome=entry.outcome,
            starts_round=entry.starts_round,
        )

    def question(self, question: Question, concerned: Iterable[str] = ()) -> Question | None:
        """The question as the players see it, or None if it is not theirs to answer.

        `concerned` are the tokens that the purpose of a roll might name, if it is plain text.
        """
        if not self._is_own(question.token):
            return None
        if isinstance(question, Roll):
            is_safe = isinstance(question.purpose, Words) or self._may_name(concerned)
            return changed(question, purpose=(is_safe and self._text(question.purpose)) or "this action")
        about = (question.about,) if question.about else ()
        is_safe = isinstance(question.prompt, Words) or self._may_name(about)
        return changed(
            question,
            prompt=(is_safe and self.line(question.prompt)) or "There is a choice to make.",
            options=tuple(self._option(each, about, question.is_futile(each)) for each in question.options),
            about=next(filter(self._sees, about), None),
        )

    def line(self, text: str) -> str | None:
        """Text that begins a line, as the players are told it. None if it is withheld."""
        if (pieces := self._pieces(text)) is None:
            return None
        told, first = "".join(pieces), next(filter(None, pieces), "")
        return sentence(told) if isinstance(text, Words) and not isinstance(first, _TrueName) else told

    def _text(self, text: str) -> str:
        return "".join(self._pieces(text) or ())

    def _pieces(self, text: str) -> list[str] | None:
        if not isinstance(text, Words):
            return [text]
        match text.form:
            case Name(id):
                token = self._token(id)
                return [token.alias or _TrueName(token.name)] if token and self._sees(id) else [SOMEONE]
            case Secret() as secret:
                pieces = self._pieces(secret.text) if self._is_cleared(secret) else None
                if pieces is not None:
                    return pieces
                otherwise = secret.otherwise() if callable(secret.otherwise) else secret.otherwise
                return None if otherwise is None else self._pieces(otherwise)
            case Listing(parts) as listing:
                told = [each for each in map(self._text, parts) if each]
                return [listing.of(told)] if told or not parts else None
            case Phrase(template, fields):
                return self._filled(template, fields)

    def _filled(self, template: str, fields: tuple[str, ...]) -> list[str] | None:
        pieces, left = [], iter(fields)
        for literal, slot, _, _ in Formatter().parse(template):
            field = [] if slot is None else self._pieces(fields[int(slot)] if slot else next(left))
            if field is None:
                return None
            pieces += [literal, *field]
        return pieces

    def _is_cleared(self, secret: Secret) -> bool:
        situation, id = self._situation, secret.owner
        match secret.clearance:
            case "all" | "gm":
                return secret.clearance == "all"
            case "seen":
                return self._sees(id)
            case "sheet":
                return self._knows_sheet(id) or self._has_learned(id, secret.fact)
            case "ds":
                known, device = (
                    situation.state.knowledge[PLAYERS].devices.get(id),
                    situation.state.devices.get(id),
                )
                return bool(known and device and known.knows_ds and known.device.ds == device.ds)
            case "health":
                return self._sees(id) and situation.knows_health(PLAYERS, situation.token(id))
            case "own":
                return self._is_own(id)
            case "device":
                return any(each.id == id for each in found_devices(situation, PLAYERS))

    def _detail(self, detail: str, subject: str, about: tuple[str, ...]) -> str:
        """A detail is for its subject's side, unless it is a secret with a clearance of its own."""
        if not isinstance(detail, Words):
            return detail if self._is_own(subject) and self._may_explain(about) else ""
        return self._text(detail) if isinstance(detail.form, Secret) or self._is_own(subject) else ""

    def _option(self, option: Option, about: tuple[str, ...], is_futile: bool) -> Option:
        note = self._text(option.note) if isinstance(option.note, Words) or self._may_explain(about) else ""
        return changed(option, label=self._text(option.label), note=note, merit=0 if is_futile else None)

    def _outline(self, entry: Entry) -> Words:
        """What stands in for plain text that may hold a secret name."""
        subject, *others = map(self._situation.token, entry.about)
        if seen := [each for each in others if self._sees(each.id)]:
            return say("{} does something to {}", subject, list_words(seen))
        return say("{} does something" if others else "Something happens to {}", subject)

    def _visible_cue(self, cue: Cue) -> Cue | None:
        match cue:
            case Slide(id, cells):
                token = self._situation.token(id)
                seen = [self._side_sight.sees(token, cell) for cell in cells]
                if not any(seen):
                    return None
                end = len(seen) - seen[::-1].index(True)
                start = next((number for number in range(end, 0, -1) if not seen[number - 1]), 0)
                return Slide(id, cells[start:end])
            case Strike(attacker, target):
                return cue if self._sees(attacker) and self._sees(target) else None
            case Callout(id, text):
                return changed(cue, text=told) if self._sees(id) and (told := self._text(text)) else None
            case Flash(cells):
                return Flash(lit) if (lit := self._side_sight.visible_cells(cells)) else None

    def _may_name(self, ids: Iterable[str]) -> bool:
        return all(self._sees(id) and not self._situation.token(id).alias for id in ids)

    def _may_explain(self, ids: tuple[str, ...]) -> bool:
        return self._may_name(ids) and all(map(self._knows_sheet, ids))

    def _token(self, id: str) -> Token | None:
        state = self._situation.state
        return state.tokens.get(id) or state.removed.get(id)

    def _sees(self, id: str) -> bool:
        if id not in self._seen:
            token = self._token(id)
            self._seen[id] = token is not None and self._side_sight.sees(token)
        return self._seen[id]

    def _is_own(self, id: str) -> bool:
        token = self._token(id)
        return token is not None and self._side_sight.is_own(token)

    def _has_learned(self, id: str, fact: tuple[str, object] | None) -> bool:
        if fact is None or not self._sees(id):
            return False
        return fact in self._situation.findings(PLAYERS, self._situation.token(id)).facts.items()

    def _knows_sheet(self, id: str) -> bool:
        if id == NOBODY:
            return self._situation.state.table_settings.odds == "all"
        return self._sees(id) and self._situation.knows_sheet(PLAYERS, self._situation.token(id))
