from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from qd_errors import BadInput
from qd_tariff.rating import Parcel, Rater
from qd_tariff.settings import Setting, parse_figure, with_settings
from tests.tariff.tariffs import charge, flat, tariff

FUELLED = tariff(flat("江苏", 0, None, 100), charges=[charge("Fuel", "percentage", None, of="freight")])


def fuel(figure, first, last=None):
    days = {"valid_from": date(2026, 6, first), "valid_to": last and date(2026, 6, last)}
    return Setting(name="fuel", figure=figure, is_percentage=True, by="Li", at=datetime.now(UTC), **days)


def on_days(settings, *days, of=FUELLED):
    rater = Rater(with_settings(of, settings))
    ratings = (rater.rate(Parcel(destination="江苏", weight_g=1, date=date(2026, 6, day))) for day in days)
    return [one.left_out or one.price for one in ratings]


def test_a_figure_holds_from_its_day_until_the_next():
    assert on_days([fuel("0.2", 15), fuel("0.1", 8)], 7, 8, 14, 15, 30) == [["Fuel"], 110, 110, 120, 120]


def test_after_its_last_day_the_charge_is_left_out_or_the_earlier_figure_is_back():
    assert on_days([fuel("0.1", 8, 14)], 14, 15) == [110, ["Fuel"]]
    assert on_days([fuel("0.1", 1), fuel("0.2", 8, 14)], 14, 15) == [120, 110]


def test_a_figure_is_corrected_or_taken_away_by_setting_it_again():
    assert on_days([fuel("0.9", 8), fuel("0.1", 8), fuel(None, 20)], 8, 20) == [110, ["Fuel"]]


def test_the_sheets_own_figure_and_dates_win():
    stated = tariff(*FUELLED.details, charges=[charge("Fuel", "percentage", "0.05")])
    dated = tariff(*FUELLED.details, charges=[charge("Fuel", "percentage", None, valid_to=date(2026, 6, 9))])
    assert on_days([fuel("0.1", 1)], 9, of=stated) == [105]
    assert on_days([fuel("0.1", 1)], 9, 10, of=dated) == [110, 100]


def test_a_percentage_is_not_taken_for_next_months_amount():
    amount = tariff(*FUELLED.details, charges=[charge("Fuel", "amount", None)])
    assert on_days([fuel("0.1", 1)], 9, of=amount) == [["Fuel"]]


def test_the_working_says_who_set_the_figure():
    rater = Rater(with_settings(FUELLED, [fuel("0.145", 1)]))
    step = rater.rate(Parcel(destination="江苏", weight_g=1, date=date(2026, 6, 2))).working[-1]
    assert step.text == "Fuel: 14.5% of the freight (from 2026-06-01) = +14.5, as set by Li"


def test_a_figure_is_a_percentage_or_an_amount():
    assert [*map(parse_figure, ["14.5%", "１４．５％", "2.50"])] == [(Decimal("0.145"), True)] * 2 + [
        (Decimal("2.5"), False)
    ]


@pytest.mark.parametrize("text", ["", "soon", "1450%", "-100%", "1e9", "99999999999"])
def test_any_other_figure_is_refused(text):
    with pytest.raises(BadInput):
        parse_figure(text)
