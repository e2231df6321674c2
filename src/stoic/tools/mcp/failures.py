"""How a request fails. What matters is whether the server may have acted on it."""


class Failure(Exception):
    """Its message is a sentence about the server."""


class Unreachable(Failure):
    """No connection could be made."""


class NotSent(Failure):
    """The connection had ended, so the server did not act. A new one may work."""


class Refused(Failure):
    """The server answered with an error."""


class Lost(Failure):
    """The request went out and no answer came back, so the server may have acted."""
