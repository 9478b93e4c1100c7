"""The bodies that earlier visits read. Asking the browser for a large script again costs more than the page does."""

_MOST_BYTES = 64 << 20

# An address, and the microsecond at which the network answered it. The browser's cache keeps that time.
ResponseKey = tuple[str, float]


class BodyCache:
    """It belongs to one browser context, and forgets the least recently used body first."""

    def __init__(self) -> None:
        self._bodies: dict[ResponseKey, bytes] = {}
        self._size = 0

    def get(self, key: ResponseKey) -> bytes | None:
        if key in self._bodies:
            self._bodies[key] = self._bodies.pop(key)
        return self._bodies.get(key)

    def put(self, key: ResponseKey, body: bytes) -> None:
        self._size += len(body) - len(self._bodies.pop(key, b""))
        self._bodies[key] = body
        while self._size > _MOST_BYTES:
            self._size -= len(self._bodies.pop(next(iter(self._bodies))))
