"""Lists what each action does and why it is unavailable, since a finger gets no tooltips."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QScroller

from app.play.clicking.offers import Offer, offers_for
from app.ui.layouts import vbox
from app.ui.widgets import label, panel_frame
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token


class ActionGuide(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("What the actions do")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        QScroller.grabGesture(self.viewport(), QScroller.ScrollerGestureType.LeftMouseButtonGesture)

    def show_actions(self, situation: Situation, actor: Token | None) -> None:
        page, place = panel_frame(), self.verticalScrollBar().value()
        column = vbox(on=page, spacing=2)
        offers = offers_for(situation, actor) if actor else [*map(Offer.of, rule_set_of(situation).actions)]
        for slot in situation.rules.slots:
            actions = [each for each in offers if each.slot == slot.id]
            if actions:
                column.addWidget(label(slot.label.upper(), "heading"))
            for action in actions:
                column.addWidget(label(action.label, "notice", wrap=True))
                column.addWidget(label(action.help, wrap=True))
                if actor and (reason := action.why_unavailable(situation, actor)):
                    column.addWidget(label(reason, "error", wrap=True))
                column.addSpacing(12)
        column.addStretch()
        self.setWidget(page)
        self.verticalScrollBar().setValue(place)
