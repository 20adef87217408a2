"""A run for each product of a file."""

import asyncio
import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date
from typing import Literal

from qd_errors import BadInput, TooLarge
from qd_messages import say
from qd_operations.operation import Route, operation
from qd_operations.results import RunResults, result_of
from qd_operations.run_requests import Requester
from qd_operations.upload import File, Upload, as_upload
from qd_reader.products.product import Product
from qd_runtime.accounts import MAX_NAME_LENGTH, Account
from qd_runtime.messages import requests
from qd_text.dates import without_dates

MOST_PRODUCTS = 200


class ProductOperations(Requester):
    @operation(Route("POST", "/runs/all", status=202))
    async def submit_all(
        self,
        sheet: File,
        *,
        warehouse: str | None = None,
        site: str | None = None,
        pick: Sequence[str] = (),
        companions: Sequence[File] = (),
        effective: date | None = None,
        currency: str | None = None,
        extractor: Literal["auto", "model"] = "auto",
    ) -> RunResults:
        """Start a run for each product that the picks leave, with its label as the account's express type."""
        if bool(warehouse) != bool(site):
            raise BadInput(say("operations.warehouse_and_site"))
        code, picks = requests.checked_currency(currency), requests.checked_picks(pick)
        upload, others = (
            as_upload(sheet),
            [as_upload(file) for file in requests.checked_companions(companions)],
        )
        products = await asyncio.to_thread(_products_in, upload, others, picks)
        if len(products) > MOST_PRODUCTS:
            raise TooLarge(say("operations.too_many_products", count=len(products), most=MOST_PRODUCTS))
        accounts = [
            Account.from_ids(warehouse, name[:MAX_NAME_LENGTH], site) if warehouse else None
            for name in _express_types([product.label for product in products])
        ]
        shared = requests.SubmitSheet(
            batch=uuid.uuid4().hex,
            file=await self._stored(upload),
            companions=[await self._stored(other) for other in others],
            effective=effective,
            currency=code,
            extractor=extractor,
        )
        submitted = [
            shared.model_copy(update={"run_id": str(uuid.uuid4()), "account": account, "pick": product.picks})
            for product, account in zip(products, accounts, strict=True)
        ]
        for each in submitted:
            await self._bus.send(each)
        return RunResults(
            runs=[await result_of(self.store, await self._begun(each.run_id)) for each in submitted]
        )


def _express_types(labels: list[str]) -> list[str]:
    """The labels without their dates, so that next month's products have the same accounts.

    A label stays whole where only its date tells it from another.
    """
    names = list(map(without_dates, labels))
    return [
        name if name and names.count(name) == 1 else label for name, label in zip(names, labels, strict=True)
    ]


def _products_in(upload: Upload, companions: list[Upload], picks: list[str]) -> list[Product]:
    from qd_reader.products.workbook import find_products
    from qd_sheets.workbook import open_workbook

    with ExitStack() as files:
        books = [
            files.enter_context(open_workbook(each.source, each.filename)) for each in (upload, *companions)
        ]
        return find_products(books[0], books[1:], picks).products
