"""The structures that published sheets have, each drawn from a random card in any words."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest

from tests.generated.cards import KG, Card, by_place, by_zone, card_of, kilos, money
from tests.generated.quotes import COUNTRIES, GRAMS

STRUCTURES = []


@dataclass
class Drawing:
    """Worksheets as rows of texts, in which `<` and `^` merge left and up. One named `?…` is hidden."""

    card: Card
    worksheets: dict[str, list[list]]
    # What its owner would answer, by the kind of question.
    answers: dict[str, str] = field(default_factory=dict)


def structure(draw):
    STRUCTURES.append(draw)
    return draw


def bands(card):
    return [f"{kilos(low)}-{kilos(top)}kg" for low, top in zip([0, *card.tops], card.tops, strict=False)]


def listed(card, words, places=None):
    """Destinations down, and bands across."""
    return [[words.destination, *bands(card)], *([p, *card.prices[p]] for p in places or card.places)]


def zone_names(card, words):
    return [place.replace("Zone", words.zone) for place in card.places]


def ladder(card, words, rungs=slice(None)):
    """Weights down, and zones across."""
    rows = [[kilos(top), *(card.prices[p][at] for p in card.places)] for at, top in enumerate(card.tops)]
    return [[f"{words.weight} (kg)", *zone_names(card, words)], *rows[rungs]]


def beside(*tables, gap=1):
    widths = [max(map(len, table)) + gap for table in tables]
    return [
        [text for row, width in zip(rows, widths, strict=True) for text in [*row, *[""] * (width - len(row))]]
        for rows in zip_longest(*tables, fillvalue=[])
    ]


def titled(title, table):
    return [[title, *["<"] * (len(table[0]) - 1)], *table]


def other_prices(chance, card):
    return card_of(chance, card.places, card.tops)


def alone(card, rows, **answers):
    return Drawing(card, {"Rates": rows}, answers)


@structure
def letterhead_and_a_table_that_starts_in_column_c(chance, words):
    card = by_place(chance, words)
    rows = [["Example Express Ltd"], ["Tel: 021-55550100"], [], *listed(card, words)]
    return alone(card, [["", "", *row] for row in rows])


@structure
def serial_numbers_and_transit_times(chance, words):
    card = by_place(chance, words)
    header, *rows = listed(card, words)
    numbered = [[number, *row, f"{number}-{number + 2}"] for number, row in enumerate(rows, 1)]
    return alone(card, [[words.one_of("序号", "No."), *header, words.transit], *numbered])


@structure
def destinations_across(chance, words):
    card = by_place(chance, words)
    return alone(card, [list(row) for row in zip(*listed(card, words), strict=True)])


@structure
def a_row_for_each_destination_and_band(chance, words):
    card = by_place(chance, words)
    rows = [
        [place if at == 0 else "^", band, card.prices[place][at]]
        for place in card.places
        for at, band in enumerate(bands(card))
    ]
    return alone(card, [[words.destination, words.weight, words.price], *rows])


@structure
def bounds_in_two_columns(chance, words):
    card = by_zone(chance, 8)
    header, *rows = ladder(card, words)
    bounded = [[kilos(low), *row] for low, row in zip([0, *card.tops], rows, strict=False)]
    return alone(card, [["From (kg)", "To (kg)", *header[1:]], *bounded])


@structure
def printed_pages(chance, words):
    card = by_zone(chance, 30)
    pages = [titled("Ground 2026", ladder(card, words, slice(at, at + 10))) for at in (0, 10, 20)]
    return alone(card, [row for page in pages for row in [*page, [], [], [], []]])


@structure
def a_folded_list(chance, words):
    card = by_place(chance, words, 9)
    halves = [listed(card, words, places) for places in (card.places[:5], card.places[5:])]
    return alone(card, beside(*halves, gap=chance.randint(0, 1)))


@structure
def a_folded_ladder(chance, words):
    card = card_of(chance, ["Canada"], range(100, 3901, 100))
    rows = [[kilos(top), price] for top, price in zip(card.tops, card.prices["Canada"], strict=True)]
    folds = [[[f"{words.weight} (kg)", words.price], *rows[at : at + 10]] for at in range(0, 40, 10)]
    return alone(card, beside(*folds, gap=chance.randint(0, 1)), only_destination="Canada")


@structure
def ounces_then_pounds(chance, words):
    ounce = GRAMS["lb"] / 16
    card = card_of(chance, ["Zone 1", "Zone 2", "Zone 3"], [n * ounce for n in (4, 8, 12, 16, 32, 48, 64)])
    labels = ["4 oz", "8 oz", "12 oz", "1", "2", "3", "4"]
    rows = [[label, *(card.prices[p][at] for p in card.places)] for at, label in enumerate(labels)]
    header = [f"{words.weight} (lb)", *zone_names(card, words)]
    return alone(card, [header, *rows])


@structure
def a_small_table_of_remote_places(chance, words):
    card = by_place(chance, words)
    return alone(card, [*listed(card, words, card.places[:6]), [], *listed(card, words, card.places[6:])])


@structure
def an_adder_under_the_ladder(chance, words):
    card = by_zone(chance)
    card.further = {place: money(chance, 3, 9) for place in card.places}
    label = words.one_of("每增加1kg", "Each additional 1 kg")
    adder = chance.choice([[[label, *card.further.values()]], [[label], ["", *card.further.values()]]])
    return alone(card, [*ladder(card, words), *adder])


@structure
def a_tail_by_the_kilogram(chance, words):
    card = by_zone(chance, 40)
    card.whole = {place: (prices[-1] / 20).quantize(Decimal("0.01")) for place, prices in card.prices.items()}
    heading = words.one_of("大货单价（元/kg）", "Price per kg")
    tail = [[heading], ["21-9999", *card.whole.values()]]
    return alone(card, [*ladder(card, words), [], *tail], step_weight="1kg")


@structure
def documents_above_parcels(chance, words):
    card = by_zone(chance)
    documents = titled(words.one_of("文件", "Documents"), ladder(other_prices(chance, card), words, slice(4)))
    return alone(card, [*documents, [], *titled(words.one_of("包裹", "Non-documents"), ladder(card, words))])


@structure
def forward_beside_return(chance, words):
    card = by_zone(chance)
    forward = titled(words.one_of("正向", "Forward"), ladder(card, words))
    back = titled(words.one_of("退件", "Returns"), ladder(other_prices(chance, card), words))
    return alone(card, beside(forward, back))


@structure
def old_new_and_difference(chance, words):
    card = by_place(chance, words)
    old = other_prices(chance, card)
    names = words.one_of(["原价", "现价", "差价"], ["Old", "New", "Difference"])
    header = [
        [words.destination, *(text for band in bands(card) for text in (band, "<", "<"))],
        ["^", *names * 4],
    ]
    pairs = {place: zip(old.prices[place], card.prices[place], strict=True) for place in card.places}
    rows = [[place, *(n for was, now in own for n in (was, now, now - was))] for place, own in pairs.items()]
    return alone(card, [*header, *rows])


@structure
def volume_tiers_side_by_side(chance, words):
    card = by_place(chance, words)
    tiers = [other_prices(chance, card), card, other_prices(chance, card)]
    header = [[words.destination, *(t for name in "XYZ" for t in (f"Plan {name}", "<", "<", "<"))]]
    rows = [[place, *(price for tier in tiers for price in tier.prices[place])] for place in card.places]
    return alone(card, [*header, ["^", *bands(card) * 3], *rows], table="G4")


@structure
def products_interleaved_in_one_table(chance, words):
    card = by_place(chance, words, 5)
    products = {"Rapida": other_prices(chance, card), "Lenta": card}
    rows = [[p, name, *product.prices[p]] for p in card.places for name, product in products.items()]
    return alone(
        card, [[words.destination, words.one_of("产品", "Service"), *bands(card)], *rows], table="Lenta"
    )


@structure
def a_row_for_each_channel_and_no_destination(chance, words):
    card = card_of(chance, ["Russia"], [500, 1000, 2000])
    rows = [[name, *other_prices(chance, card).prices["Russia"]] for name in ("Alfa", "Beta")]
    table = [[words.one_of("渠道", "Channel"), *bands(card)], *rows, ["Gamma", *card.prices["Russia"]]]
    return alone(card, table, table="B4", only_destination="Russia")


@structure
def lower_bounds_alone(chance, words):
    card = card_of(chance, list(COUNTRIES)[:4], [999, 1999, 100 * KG])
    rows = [[place, low, price] for place in card.places for low, price in enumerate(card.prices[place])]
    header = [words.destination, "Weight kg (and above)", words.price]
    card.parcels = lambda: [(p, g, card.price(p, g)) for p in card.places for g in (500, 1500, 9000)]
    return alone(card, [header, *rows], basis="parcel")


def chart_of(card, words):
    zones = [place.removeprefix("Zone ") for place in card.places]
    rows = [[country, zones[at % len(zones)]] for at, country in enumerate(COUNTRIES)]
    for country, zone in rows:
        card.prices[country] = card.prices[f"Zone {zone}"]
    return [[words.destination, words.zone], *rows]


@structure
def a_chart_beside_the_prices(chance, words):
    card = by_zone(chance)
    rows = beside(ladder(card, words), chart_of(card, words))
    card.places = [*card.places, *COUNTRIES]
    return alone(card, rows)


@structure
def a_folded_chart_on_another_worksheet(chance, words):
    card = by_zone(chance)
    rates, (header, *rows) = ladder(card, words), chart_of(card, words)
    card.places = [*card.places, *COUNTRIES]
    return Drawing(card, {"Sheet1": beside([header, *rows[:5]], [header, *rows[5:]]), "Sheet2": rates})


@structure
def a_calculator_and_a_form_beside_the_quote(chance, words):
    card = by_place(chance, words)
    calculator = [[words.one_of("运费试算", "Calculator"), ""], ["L", 30], ["H", 20], ["=", 41.5]]
    form = [[words.one_of("费用报销单", "Expense form"), ""], ["Taxi", 38], ["Lunch", 52]]
    return alone(card, beside(listed(card, words), [*calculator, [], [], *form], gap=2))


@structure
def cubic_tiers_and_scratch_sums(chance, words):
    card = by_zone(chance)
    tiers = [[f"Cubic Tier {n} (0.{n}0)", *(money(chance, 5, 9) for _ in card.places)] for n in (1, 2)]
    return alone(card, [*ladder(card, words), [], *tiers, [], [], [], [], ["", 1234.5, 88]])


@structure
def a_quote_behind_a_bill_and_a_hidden_twin(chance, words):
    card = by_place(chance, words)
    lines = [[f"YT{7700000000000 + n}", chance.choice(card.places), money(chance, 1, 9)] for n in range(60)]
    worksheets = {
        "Lines": [["Waybill", "To", "Weight"], *lines],
        "?Cost": listed(other_prices(chance, card), words),
        "Quote": listed(card, words),
    }
    return Drawing(card, worksheets)


@structure
def a_worksheet_for_each_customer(chance, words):
    card = by_place(chance, words)
    worksheets = {name: listed(other_prices(chance, card), words) for name in ("Acme", "Bolt")}
    return Drawing(card, worksheets | {"Cole": listed(card, words)}, {"table": "Cole!C3"})
