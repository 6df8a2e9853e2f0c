"""Finding room for labels beside tokens."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from PySide6.QtCore import QPointF, QRectF, QSizeF

_BUCKET = 96
ABOVE_FIRST = ((0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
BELOW_FIRST = ((0, 1), (0, -1), (1, 0), (-1, 0))


class FreeRoom:
    """Rectangles that are taken, in pixels from the map's corner, so that a pan does not change them."""

    def __init__(self) -> None:
        self._taken: defaultdict[tuple[int, int], list[QRectF]] = defaultdict(list)
        self.within: QRectF | None = None
        """What a label must stay inside, if anything."""

    def take(self, place: QRectF) -> None:
        for bucket in _buckets(place):
            self._taken[bucket].append(place)

    def overlaps(self, place: QRectF) -> int:
        return len(
            {id(each) for key in _buckets(place) for each in self._taken[key] if each.intersects(place)}
        )

    def take_beside(self, token: QRectF, size: QSizeF, ways: tuple[tuple[int, int], ...]) -> QRectF | None:
        """The first free place next to a token, if there is one."""
        reach = (token.size() + size) / 2 + QSizeF(1, 1)
        for across, down in ways:
            place = rect_about(token.center() + QPointF(across * reach.width(), down * reach.height()), size)
            if not self.overlaps(place) and (self.within is None or self.within.contains(place)):
                self.take(place)
                return place
        return None


def rect_about(centre: QPointF, size: QSizeF) -> QRectF:
    return QRectF(centre - QPointF(size.width(), size.height()) / 2, size)


def square_about(point: tuple[float, float], radius: float, scale: float) -> QRectF:
    """The pixels of something round on the map."""
    return rect_about(QPointF(*point) * scale, QSizeF(2, 2) * radius * scale)


def _buckets(place: QRectF) -> Iterator[tuple[int, int]]:
    columns = range(int(place.left() // _BUCKET), int(place.right() // _BUCKET) + 1)
    return product(columns, range(int(place.top() // _BUCKET), int(place.bottom() // _BUCKET) + 1))
