"""An account's settings, as the store keeps them."""

from qd_runtime.accounts import Account
from qd_runtime.store import Store, as_document, from_document
from qd_tariff.records import Record
from qd_tariff.rows import Tariff
from qd_tariff.settings import Setting, settable_charges, with_settings


class AccountSettings(Record):
    account: Account
    # All that were ever set, in that order. None is changed or removed.
    settings: list[Setting] = []


async def settings_of(store: Store, account: Account) -> AccountSettings:
    document = await store.documents.get("settings", account.key)
    return from_document(AccountSettings, document) if document else AccountSettings(account=account)


async def add_setting(store: Store, account: Account, setting: Setting) -> AccountSettings:
    while True:
        before = await settings_of(store, account)
        after = AccountSettings(account=account, settings=[*before.settings, setting])
        if await store.documents.put("settings", account.key, len(after.settings), as_document(after, {})):
            return after


async def with_account_settings(store: Store, account: Account | None, tariff: Tariff) -> Tariff:
    """The tariff with the account's figures for the charges that have none."""
    if account is None or not settable_charges(tariff):
        return tariff
    return with_settings(tariff, (await settings_of(store, account)).settings)
