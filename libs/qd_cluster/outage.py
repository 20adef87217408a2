"""A server's fault, told apart from a message's own."""

from collections.abc import Iterator
from contextlib import contextmanager

from qd_errors import Unavailable
from qd_messages import say


class Outage(Unavailable):
    """NATS, MongoDB or Redis does not answer. No message is to blame, so none loses a try."""


@contextmanager
def outage_of(server: str, *signs: type[Exception]) -> Iterator[None]:
    try:
        yield
    except signs as error:
        cause = str(error).partition(" (configured timeouts")[0] or type(error).__name__
        raise Outage(say("servers.cannot_use", server=server, cause=cause)) from error
