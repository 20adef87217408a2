"""Every error that the transport raises.

TransportError
    Misconfigured
    CallError           no reply came
        Unreachable, DeadlineExceeded, RateLimited, ServerError, BadResponse,
        KeyRejected, QuotaExhausted, BadRequest, ContextOverflow
    ReplyError          the model did not give a usable answer
        Truncated, Refused, Unfinished, InvalidOutput, TurnLimitReached
    HistoryConflict
    ToolError
"""

from qd_transport._usage import Usage


class TransportError(Exception):
    """The root of the transport's errors.

    `usage` is what had been spent when it was raised: by the call, or by the whole `Session.ask`.
    """

    def __init__(self, message: str, *, status: int | None = None, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.usage = usage or Usage()


class Misconfigured(TransportError):
    """The model, session or request cannot work as it was set up. Nothing was sent."""


class CallError(TransportError):
    """No reply came."""


class Unreachable(CallError):
    """The connection could not be made, or broke."""


class DeadlineExceeded(CallError):
    """The call, with its retries, took longer than the model's deadline."""


class RateLimited(CallError):
    """The provider asks for fewer requests for now."""


class ServerError(CallError):
    """The provider failed or is overloaded."""


class BadResponse(CallError):
    """What came back is not a model's reply."""


class KeyRejected(CallError):
    """The key is wrong, or may not use this model."""


class QuotaExhausted(CallError):
    """Credit or quota is used up, and a short wait will not help."""


class BadRequest(CallError):
    """The provider does not accept the request."""


class ContextOverflow(CallError):
    """The request does not fit the model's context."""


class ReplyError(TransportError):
    """The model did not give a usable answer."""


class Truncated(ReplyError):
    """The reply was cut off at a token limit."""


class Refused(ReplyError):
    """The model, or the provider's moderation, declined."""


class Unfinished(ReplyError):
    """The reply is empty, or ended for a reason that is not known to mean success."""


class InvalidOutput(ReplyError):
    """The reply is whole, but is not JSON of the type that was asked for."""


class TurnLimitReached(ReplyError):
    """The model had not answered by its last turn."""


class HistoryConflict(TransportError):
    """Someone else added something different to the session first."""


class ToolError(TransportError):
    """Raised by a tool or a hook: the model gets the message as the call's result, and goes on."""
