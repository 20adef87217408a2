"""The vision model's second reading of a quote that was recognised in a picture."""

from collections.abc import Mapping

from qd_agents.calls import Calls
from qd_agents.prompts import prompt_named
from qd_notices.vision import second_reading
from qd_runtime.context import Context
from qd_runtime.messages.commands import OpenSheet
from qd_sheets.cells import Quote, Sheet, SheetPicture
from qd_transport import TransportError


class PageReader:
    def __init__(self, context: Context, command: OpenSheet) -> None:
        self.calls = Calls(context, command, "vision")
        self._prompt = prompt_named(context.settings, "vision_table")

    async def read_again(self, quote: Quote, pages: Mapping[str, SheetPicture]) -> Quote:
        """The quote, with each recognised number that the model reads otherwise marked as doubtful."""
        sheet, *others = [
            await self._sheet(sheet, pages.get(sheet.name)) for sheet in (quote.sheet, *quote.others)
        ]
        return Quote(sheet, tuple(others))

    async def _sheet(self, sheet: Sheet, page: SheetPicture | None) -> Sheet:
        if not (page and sheet.recognised):
            return sheet
        try:
            return (
                await second_reading(self.calls, self.calls.model, self._prompt, sheet, page.content)
            ).output
        except TransportError as error:
            raise await self.calls.failure(error) from error
