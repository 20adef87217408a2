"""The figures that an account gives to charges which its sheets name without one."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from qd_errors import BadInput
from qd_messages import LANGUAGES, say
from qd_operations.operation import Route, operation
from qd_operations.run_requests import Requester
from qd_runtime.account_settings import AccountSettings, add_setting, settings_of
from qd_runtime.accounts import Account
from qd_runtime.tariffs import tariff_of
from qd_tariff.charge_wording import show_name
from qd_tariff.charges import Charge
from qd_tariff.settings import Setting, parse_figure, settable_charges
from qd_text.spelling import fold

# The account's latest sheets, whose charges can be set.
_SHEETS_SEARCHED = 12


class SettingsShown(AccountSettings):
    # The charges of the account's latest sheets that take a setting.
    charges: list[Charge]


class SettingOperations(Requester):
    @operation(Route("GET", "/accounts/settings"))
    async def settings(self, account: Account) -> SettingsShown:
        """The charges that have no figure in the account's sheets, and every figure that was set for them."""
        charges = await self._settable(account)
        return SettingsShown(**dict(await settings_of(self.store, account)), charges=[*charges.values()])

    @operation(Route("POST", "/accounts/settings"))
    async def set_charge(
        self,
        account: Account,
        name: Annotated[str, Field(max_length=500)],
        figure: Annotated[str, Field(max_length=40)] | None,
        *,
        valid_from: date,
        valid_to: date | None = None,
        by: str,
    ) -> SettingsShown:
        """Give a charge its figure from a day on: `14.5%` or `2.50`. With None it is left out again."""
        if not by.strip():
            raise BadInput(say("pricing.setting_needs_name"))
        if valid_to and valid_to < valid_from:
            raise BadInput(say("pricing.ends_before_start"))
        charges = await self._settable(account)
        charge = _named(name, charges, account)
        setting = Setting(
            name=charge.name,
            figure=None if figure is None else _figure_for(charge, figure),
            is_percentage=charge.kind == "percentage",
            valid_from=valid_from,
            valid_to=valid_to,
            by=by.strip(),
            at=datetime.now().astimezone(),
        )
        kept = await add_setting(self.store, account, setting)
        return SettingsShown(**dict(kept), charges=[*charges.values()])

    async def _settable(self, account: Account) -> dict[str, Charge]:
        runs = await self.store.runs({"account": account.key}, "converged", limit=_SHEETS_SEARCHED)
        tariffs = [await tariff_of(self.store, run) for run in reversed(runs)]
        return settable_charges(*filter(None, tariffs))


def _named(name: str, charges: dict[str, Charge], account: Account) -> Charge:
    """The charge of that name, or the only one that is called so in part."""
    if not charges:
        raise BadInput(say("pricing.nothing_to_set", account=account))
    wanted = fold(name)
    found = (
        [charges[wanted]]
        if wanted in charges
        else [one for one in charges.values() if _is_called(one, wanted)]
    )
    if len(found) != 1 or not wanted:
        names = [show_name(one.name) for one in charges.values()]
        raise BadInput(say("pricing.no_such_charge", name=name, names=names))
    return found[0]


def _is_called(charge: Charge, wanted: str) -> bool:
    """Whether the text is part of its name in any language, or holds all of it, as `fuel surcharge` does."""
    names = [fold(show_name(charge.name).worded(language)) for language in LANGUAGES]
    return any(wanted in name or name in wanted for name in names)


def _figure_for(charge: Charge, text: str) -> Decimal:
    figure, is_percentage = parse_figure(text)
    if charge.kind == "percentage" and not is_percentage:
        raise BadInput(say("pricing.needs_percentage", name=show_name(charge.name)))
    if charge.kind != "percentage" and (is_percentage or figure < 0):
        raise BadInput(say("pricing.needs_amount", name=show_name(charge.name)))
    return figure
