"""Who acts when."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.canvas.backdrop import SMOOTH
from app.canvas.cards import draw_elided
from app.canvas.drawing import pen, saved
from app.canvas.tokens import health_colour, paint_bar, paint_emblem
from app.theme import ACCENT, CARD, FAINT, MUTED, RAISED, TEXT, font
from engine.fight.situation import Situation
from engine.fight.state import Token

_ID = Qt.ItemDataRole.UserRole


class TurnOrder(QListWidget):
    token_picked = Signal(str)

    def __init__(self, situation: Situation) -> None:
        super().__init__()
        self.situation = situation
        self.setAccessibleName("Turn order")
        self.setItemDelegate(_Cards(self))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda item: self.token_picked.emit(item.data(_ID)))

    def show_situation(self, situation: Situation) -> None:
        self.situation = situation
        self.clear()
        fighting = situation.combatants
        for token in fighting + [token for token in situation.tokens if token not in fighting]:
            item = QListWidgetItem(f"{token.name}, {_status(situation, token)}", self)
            item.setData(_ID, token.id)
            if token is situation.active:
                self.scrollToItem(item)


def _status(situation: Situation, token: Token) -> str:
    rules = situation.rules
    words = ["acting"] * (token is situation.active) + ["asleep"] * token.asleep + ["hidden"] * token.hidden
    words += [condition.replace("-", " ") for condition in rules.conditions_of(token)]
    if token is not situation.active and situation.can_react(token):
        words.append(rules.readiness(situation, token))
    return " · ".join(filter(None, words))


class _Cards(QStyledItemDelegate):
    def __init__(self, view: TurnOrder) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, 52)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        situation = self._view.situation
        token, combat = situation.token(index.data(_ID)), situation.state.combat
        card = QRectF(option.rect).adjusted(1, 1, -1, -3)
        text = card.adjusted(48, 2, -9, 0)
        with saved(painter):
            painter.setRenderHints(SMOOTH)
            painter.setOpacity(0.55 if situation.rules.is_down(token) or token.asleep else 1)
            painter.setPen(pen(ACCENT, 1.5) if token is situation.active else Qt.PenStyle.NoPen)
            painter.setBrush(RAISED if option.state & QStyle.StateFlag.State_Selected else CARD)
            painter.drawRoundedRect(card, 8, 8)
            paint_emblem(painter, situation, token, QPointF(card.left() + 24, card.center().y()), 15)
            painter.setFont(font(13, bold=True))
            painter.setPen(TEXT)
            draw_elided(painter, QRectF(text.left(), text.top(), text.width() - 18, 19), token.name)
            painter.setFont(font(11))
            painter.setPen(MUTED)
            draw_elided(
                painter, QRectF(text.left(), text.top() + 17, text.width(), 16), _status(situation, token)
            )
            if combat and token.id in combat.initiative:
                painter.setPen(FAINT.lighter(120))
                painter.drawText(
                    text.adjusted(0, 3, 0, 0), Qt.AlignmentFlag.AlignRight, f"{combat.initiative[token.id]:g}"
                )
            share = situation.rules.health(token).share
            paint_bar(
                painter, QRectF(text.left(), card.bottom() - 10, text.width(), 4), share, health_colour(share)
            )
