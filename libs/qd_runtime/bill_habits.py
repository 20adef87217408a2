"""What an account remembers of its bills, as the store keeps it."""

from qd_bills.options import BillHabits
from qd_runtime.accounts import Account
from qd_runtime.store import Store, as_document, from_document
from qd_tariff.records import Record

_COLLECTION = "bill_habits"


class _Kept(Record):
    version: int
    habits: BillHabits


async def habits_of(store: Store, account: Account) -> BillHabits:
    return (await _kept(store, account)).habits


async def keep_habits(store: Store, account: Account, habits: BillHabits) -> None:
    """Stores what a bill check learnt for the account.

    Of two checks that end at the same moment, either one's habits may be kept.
    """
    kept = _Kept(version=(await _kept(store, account)).version + 1, habits=habits)
    await store.documents.put(_COLLECTION, account.key, kept.version, as_document(kept, {}))


async def _kept(store: Store, account: Account) -> _Kept:
    document = await store.documents.get(_COLLECTION, account.key)
    return from_document(_Kept, document) if document else _Kept(version=0, habits=BillHabits())
