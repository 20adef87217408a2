"""What a bill is checked against."""

from dataclasses import dataclass, field
from datetime import date

from qd_messages import Sentence
from qd_tariff.rows import Tariff


@dataclass(frozen=True)
class BillTariff:
    """A tariff, and the days on which it prices lines. None is an open end."""

    tariff: Tariff
    first_day: date | None = None
    last_day: date | None = None
    run_id: str = ""
    # The name of its sheet.
    quote: str = ""
    # What chose its product, and the other texts of its sheet: either may name a volume tier.
    labels: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class WaitingSheet:
    """A sheet of the account that is not in force, because it waits for a person."""

    run_id: str
    quote: str
    first_day: date | None


@dataclass(frozen=True)
class DaysRemark:
    first_day: date | None
    last_day: date | None
    text: Sentence


@dataclass(frozen=True)
class Basis:
    # In the order of their days.
    periods: list[BillTariff]
    # Whether each line's date chooses its tariff. If not, there is one period.
    by_date: bool = False
    account: str = ""
    waiting: list[WaitingSheet] = field(default_factory=list)
    # What to tell of any lines on these days, such as that another tariff was in force.
    remarks: list[DaysRemark] = field(default_factory=list)

    @property
    def tariffs(self) -> list[Tariff]:
        return [period.tariff for period in self.periods]

    @property
    def currency(self) -> str:
        return self.periods[-1].tariff.currency

    @property
    def latest_day(self) -> date:
        """A day that a bill is likely to be close to."""
        return self.periods[-1].tariff.effective_date or date.today()
