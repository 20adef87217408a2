"""quotedispatch turns a courier's quote sheet into a checked WMS tariff.

with QuoteDispatch() as dispatch:
    result = dispatch.run("may.xlsx")
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qd_bills.options import BillOptions as BillOptions
    from qd_errors import BadInput as BadInput
    from qd_errors import NotAllowed as NotAllowed
    from qd_errors import NotFound as NotFound
    from qd_errors import QuoteDispatchError as QuoteDispatchError
    from qd_errors import TooLarge as TooLarge
    from qd_errors import Unavailable as Unavailable
    from qd_errors import WrongState as WrongState
    from qd_messages import speaking as speaking
    from qd_operations.results import RunResult as RunResult
    from qd_operations.upload import Upload as Upload
    from qd_runtime.accounts import Account as Account
    from qd_runtime.events import Event as Event
    from qd_tariff.rows import Tariff as Tariff
    from quotedispatch.api import QuoteDispatch as QuoteDispatch

# Each name loads on first use, so that `quotedispatch --help` loads none of them.
_MODULE_OF = {
    "Account": "qd_runtime.accounts",
    "BadInput": "qd_errors",
    "BillOptions": "qd_bills.options",
    "Event": "qd_runtime.events",
    "NotAllowed": "qd_errors",
    "NotFound": "qd_errors",
    "QuoteDispatch": "quotedispatch.api",
    "QuoteDispatchError": "qd_errors",
    "RunResult": "qd_operations.results",
    "Tariff": "qd_tariff.rows",
    "TooLarge": "qd_errors",
    "Unavailable": "qd_errors",
    "Upload": "qd_operations.upload",
    "WrongState": "qd_errors",
    "speaking": "qd_messages",
}

if not TYPE_CHECKING:
    __all__ = list(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'quotedispatch' has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name]), name)
