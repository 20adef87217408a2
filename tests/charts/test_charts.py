import pytest
from hypothesis import given
from hypothesis import strategies as st

from qd_reader.charts.finding import find_charts
from qd_reader.charts.reading import read_charts
from qd_recipe.charts import Chart
from qd_recipe.questions import Answer
from qd_recipe.sources import CellSource, Stated
from qd_sheets.cells import Merge, Quote
from tests.charts.drawing import drawn, zone_finder, zoning_of

ZONES = [f"Zone {label}" for label in (1, 2, 3, 4, 44, "A", "B", "C")]
EIGHT = ["France", "Spain", "Italy", "Japan", "Chile", "Kenya", "Peru", "India", "Nepal", "Ghana"]


def rows(*columns):
    return "//".join("|".join(map(str, row)) for row in zip(*columns, strict=True))


# Each is a chart, and the zones of some parcels.
CHARTS = {
    "folded": (
        "Country|Zone|Country|Zone//France (FR)|1|Namibia (NA)|3//Korea, Rep. Of (KR)|2|Peru|4",
        {"FR": 1, "NA": 3, "KR": 2, "PE": 4, "DE": None},
    ),
    "folded, zone first": ("Zone|Country|Zone|Country//1|France|3|Chile//2|Japan|4|Peru", {"JP": 2, "CL": 3}),
    "no header": (rows(EIGHT, [1, 1, 1, 2, 3, 4, 3, 2, 2, 4]), {"FR": 1, "GH": 4}),
    "unknown header": ("Maa|Vyöhyke//" + rows(EIGHT, "AAABCCCBBC"), {"FR": "A", "GH": "C"}),
    "German, several in a cell": (
        "Zone|Länder//Zone 1|Belgien, Dänemark, Österreich//Zone 2|Spanien (außer Kanarische Inseln), Polen",
        {"AT": 1, "Polska": 2, "ES": 2, "IC": None},
    ),
    "Vietnamese": ("Quốc gia|Vùng//Nhật Bản|1//Hàn Quốc|2//Hoa Kỳ|3", {"JP": 1, "US": 3}),
    "names and codes": (
        "序号|国家|Country|代码|分区|时效//1|汶莱|BRUNEI|BN|1|5//"
        "2|非罗岛|FAROE ISLANDS|FO|2|7//3|日本|JAPAN|JP|3|3",
        {"BN": 1, "FO": 2, "JP": 3},
    ),
    "names that disagree": (
        "Country|国家|Zone//DOMINICA|多米尼加|1//Japan|日本|2//Peru|秘鲁|2//Chile|智利|2",
        {"DM": None, "DO": None, "JP": 2},
    ),
    "misspelled names, and the rest of a country": (
        "Country|Zone//Morroco|1//Bermudas|2//Spain|//Spain - rest of country|3//Japan|4//Jappan|1//Peru|2",
        {"MA": 1, "BM": 2, "ES": 3, "JP": 4},
    ),
    "names that their codes settle, and codes that a carrier made up": (
        "Code|Country|Zone//MM|Myanmar / Birmah|1//SY|Syrian Arab Lands|2//AC|Peru|3//CD|Congo|4//"
        "GP|Guadeloupe, Martinique|2//JP|Japan|1//FR|France|1",
        {"MM": 1, "SY": 2, "PE": 3, "AC": None, "CG": None, "GP": 2},
    ),
    "repeated headings": (
        "Country|Zone//France|1//Spain|2// //Country|Zone//Japan|3//Peru|4",
        {"FR": 1, "PE": 4},
    ),
    "lists under zones": (
        "Zone 1|Zone 2|Zone 3//France|Japan|Peru//Spain|India|//Italy||",
        {"IT": 1, "IN": 2, "PE": 3},
    ),
    "a cell for each country": (
        "Zone 1|France|Spain|Italy//Zone 2|Japan|India|//Zone 3|Peru||",
        {"IT": 1, "IN": 2, "PE": 3},
    ),
    "a cell for each range": (
        "Zone 1|1000-1999|4000-4999//Zone 2|2000-2999|5000-5999//Zone 3|3000-3999|",
        {"AT/4020": 1, "AT/5020": 2, "AT/3100": 3, "AT/6020": None},
    ),
    "ranges under zones": ("Zone 1|Zone 2//01-09|20-29//10-19|80-89", {"DE/01067": 1, "DE/80331": 2}),
    "a zone named once": (
        "Zone|Country//Zone 1|France//|Spain//|Italy//|Malta//Zone 2|Japan//|India",
        {"MT": 1, "IN": 2},
    ),
    "two rows of headings": (
        "|Express Zone|Economy Zone|Economy Zone//Country|Export|Export|Export//Peru|3|4|4//Japan|1|2|2",
        {"PE": 4},
    ),
    "parts of countries": (
        "Country|Zone//Spain|1//Spain - Canary Islands|4//Portugal|1//Portugal (Azores)|4//China (South)|2",
        {"ES": 1, "PT": 1, "CN": None},
    ),
    "marked zones": ("ZIP Code|Zone//005---098|1*//100---212|2+//214|3", {"US/00501": 1, "US/10001": 2}),
    "rest of the world": ("Zone|Countries//1|France, Spain//2|Rest of the world", {"FR": 1, "JP": 2}),
    "rest of the world, after an unknown name": (
        "Zone|Countries//1|France, Spain, Itlay//2|Rest of the world",
        {"FR": 1, "IT": None, "JP": None},
    ),
    "remarks": (
        "Country|Zone|Remarks//France|1|//Peru (suspended)|2|//"
        "Chile|2|on request//Japan (max 30kg)|3|//Cuba|-|",
        {"FR": 1, "PE": None, "CL": None, "JP": 3, "CU": None},
    ),
    "a conflict": ("Country|Zone//France|1//Spain|2//France|3", {"FR": None, "ES": 2}),
    "ticks for each service": (
        "Country|Zone|Express|Economy//France|1|x|x//Peru|2|x|-//Chile|2|x|x",
        {"FR": 1, "PE": None},
    ),
    "prefixes that lost their zeros": (
        "Dest. ZIP|Zone//5|1//006-009|2//10|3//100-199|4//200|2//201|2",
        {
            "US/00501": 1,
            "US/501": 1,
            "PR/00725": 2,
            "US/01001-1234": 3,
            "US/10001": 4,
            "US": None,
        },
    ),
    "from and to": (
        "PLZ von|PLZ bis|Zone//1000|9999|1//10000|19999|2//20000|29999|3",
        {"DE/01067": 1, "DE/1067": 1, "DE/10115": 2, "DE/30159": None},
    ),
    "countries and postcodes": (
        "Country|Postcode|Zone//Spain||1//Spain|35, 38|3//Italy|00-89|1//Italy|90-98|2//France|20xxx|2",
        {
            "ES/28001": 1,
            "ES/35001": 3,
            "ES": 1,
            "IT/00118": 1,
            "IT/98122": 2,
            "FR/20000": 2,
            "FR/75001": None,
        },
    ),
    "British": (
        "Zone|Postcodes//1|B, BA, AB10-16, W1//2|IV1-28, KW15+, AB31, 33//3|BT, B1",
        {
            "GB/B10 0AA": 1,
            "GB/b11aa": 3,
            "GB/BT1 1AA": 3,
            "GB/BS1 1AA": None,
            "GB/AB1 1AA": None,
            "GB/IV3 5AA": 2,
            "GB/AB33 8AA": 2,
            "GB/KW16 3AA": 2,
            "GB/W1A 1AA": 1,
        },
    ),
    "Canadian": ("FSA|Zone//A0A-A9Z|1//K1A|2//K|3", {"CA/A1B 2C3": 1, "CA/K1A0B1": 2, "CA/K2P 1L4": 3}),
    "Polish": ("Kod pocztowy|Strefa//00-001 - 04-999|1//05-000 - 09-999|2", {"PL/00-950": 1, "PL/05-500": 2}),
    "suburbs and states": (
        "Suburb|State|Postcode|Zone//DARWIN|NT|800|A//ADELAIDE|SA|5000|B//PERTH|WA|6000|C//HOBART|TAS|7000|C",
        {"AU/0800": "A", "AU/5000": "B", "AU/8000": None},
    ),
    "states": (
        "State|Zone//CA|1//NY|2//TX|3//DE|2//NJ|2",
        {"CA": 1, "NY": 2, "Canada": None, "Germany": None},
    ),
    "postcodes in a footnote": (
        "ZIP|Ground|Air//100-199|002|202//967|[2]|[2]//200-299|003|203//300|004|204// //"
        "[2] These ZIP codes are Zone 44 for Ground and Zone 224 for Air://96701|96706//96707",
        {"US/10001": 2, "US/96707": 44, "US/96799": None},
    ),
    "touching the prices": (
        "kg|Zone 1|Zone 2|Country|Zone//1|5.5|6.5|France|1//"
        "2|6.5|7.5|Peru|2//3|7.5|8.5//4|8.5|9.5//5|9.5|10.5",
        {"FR": 1, "PE": 2},
    ),
}


@pytest.mark.parametrize("name", CHARTS)
def test_a_chart_gives_each_parcel_its_zone(name):
    text, expected = CHARTS[name]
    find = zone_finder(zoning_of(text, ZONES, service="Economy").entries, ZONES)
    assert {parcel: find(parcel) for parcel in expected} == {
        parcel: zone and f"Zone {zone}" for parcel, zone in expected.items()
    }


PRICES = {
    "whole numbers": "Country|Price//" + rows(EIGHT, [1, 1, 1, 2, 3, 4, 3, 2, 2, 4]),
    "no header": rows(EIGHT, [25, 25, 25, 40, 60, 60, 60, 40, 40, 55]),
    "transit days": "Country|Days//" + rows(EIGHT, [1, 1, 1, 2, 3, 4, 3, 2, 2, 4]),
    "with a zone column": "分区|省份|头重|加重//一区|江苏、浙江|4|1//二区|广东|6|2//三区|新疆|15|12",
    "with a zone column and codes": (
        "代码|国名|计费区|资费//RB|日本|1|62//ADL|奥地利|2|68//HG|韩国|2|68//MG|美国|3|70"
    ),
    "by zone": "g|Zone 1|Zone 2//100|3|4//200|4|5//300|5|6//400|6|7//500|7|8//600|7|8//700|8|9//800|8|9",
    "countries under zones": "kg|Zone 1|Zone 2//|France|Japan//|Spain|India//1|30|40//2|40|50",
    "by postcode": "ZIP|1 lb|2 lb//100-199|5|6//200-299|5|7//300-399|6|8//400-499|6|8",
    "provinces under unknown words": (
        "分区表//地方|甲|乙//江苏|4|1//浙江|4|1//广东|6|2//新疆|15|12//西藏|15|12"
    ),
    "postcodes with a fee": "A fee of $5 is due in these Zone 2 postcodes://96701|96706",
}


@pytest.mark.parametrize("name", PRICES)
def test_prices_are_no_chart(name):
    assert find_charts(drawn(PRICES[name])) == []


SERVICES = "Country|Express Zone|Economy Zone//France|1|2//Japan|2|3//Peru|3|4"


def test_the_service_is_chosen_by_the_products_label():
    assert (
        zone_finder(zoning_of(SERVICES, ZONES, service="DHL Economy 2026").entries, ZONES)("FR") == "Zone 2"
    )


def test_an_unclear_service_is_asked_and_gives_no_zone_until_answered():
    zoning = zoning_of(SERVICES, ZONES)
    (question,) = zoning.questions
    assert (zoning.entries, question.options) == ([], ["Express Zone", "Economy Zone"])
    answer = Answer(topic=question.topic, kind="other", value="Express Zone")
    assert zone_finder(zoning_of(SERVICES, ZONES, answers=[answer]).entries, ZONES)("FR") == "Zone 1"


def test_services_under_one_heading_can_be_told_apart():
    text = "Country|Zone|Zone//France|1|2//Japan|2|3"
    (question,) = zoning_of(text, ZONES).questions
    answer = Answer(topic=question.topic, kind="other", value=question.options[1])
    assert zone_finder(zoning_of(text, ZONES, answers=[answer]).entries, ZONES)("FR") == "Zone 2"


def test_what_is_not_understood_is_left_for_the_small_print():
    zoning = zoning_of("Country|Zone//France|1//Peru (suspended)|2//Atlantis|2//Japan|3//Chile|3", ZONES)
    assert {cell: [place.value for place in places] for cell, places in zoning.unread.items()} == {
        "A3": ["Peru"],
        "A4": [],
    }
    assert {"A1", "A2", "B3"} <= zoning.explained
    assert zoning.explained.isdisjoint(zoning.unread)


def test_a_column_of_ticks_that_is_not_the_service_is_shown():
    zoning = zoning_of("Suburb|Postcode|Zone|Remote//Perth|6000|1|//Broome|6725|2|Y//Derby|6728|2|Y", ZONES)
    assert list(zoning.unread) == ["D1"]


def test_numbers_that_are_not_this_tariffs_zones_are_not_explained():
    zoning = zoning_of(rows(EIGHT, [1, 1, 1, 2, 3, 4, 3, 2, 2, 4]), ["France"])
    assert (zoning.entries, zoning.explained) == ([], frozenset())


def test_domestic_zones_become_their_provinces():
    sheet = drawn("区域|省份//一区|江苏//|浙江、上海//二区|广东", merges=[Merge(2, 1, 3, 1)])
    zones = [Stated(zone, CellSource(9, 9)) for zone in ("Zone 1", "Zone 2")]
    zoning = read_charts(find_charts(sheet), Quote(sheet), zones)
    assert zoning.entries == []
    assert {
        zone: [(name, str(cell)) for name, cell in places] for zone, places in zoning.members.items()
    } == {
        "Zone 1": [("江苏", "B2"), ("浙江", "B3"), ("上海", "B3")],
        "Zone 2": [("广东", "B4")],
    }


def from_table(text, cells, charts=()):
    sheet = drawn(text)
    stated = [Stated(sheet.get(cell).text, CellSource.parse(cell)) for cell in cells]
    zoning = read_charts([*charts, *find_charts(sheet)], Quote(sheet), stated)
    return zone_finder(zoning.entries, [name for name, _ in stated])


def test_a_header_lists_its_countries_and_a_chart_overrules_it():
    find = from_table(
        "kg|Zone 1|Zone 2||Country|Zone//|France|Japan, India||India|1//|Spain|||Peru|2//1|5.5|6.5",
        ["B1", "C1"],
    )
    assert [find(code) for code in ("ES", "JP", "IN", "PE")] == ["Zone 1", "Zone 2", "Zone 1", "Zone 2"]


def test_a_price_row_may_be_a_country_and_a_prefix():
    find = from_table("德国01|5.5//德国10|6.5//奥地利10|7.5", ["A1", "A2", "A3"])
    assert [find(parcel) for parcel in ("DE/1067", "AT/1010", "DE/20095")] == ["德国01", "奥地利10", None]


def test_a_charts_codes_are_those_beside_the_destinations():
    find = from_table(
        "SYD|Sydney|6.1//DAR|Darwin|9.5// // // //Postcode|Zone//800|DAR//2000|SYD", ["B1", "B2"]
    )
    assert [find(parcel) for parcel in ("AU/0800", "AU/2000", "Sydney")] == ["Darwin", "Sydney", "Sydney"]


def test_an_author_may_say_where_a_chart_is_and_of_which_country():
    chart = Chart.model_validate({"body": "A3:B4", "postcodes": "A", "zones": ["B"], "country": "DE"})
    find = from_table("Nah|5.5//Fern|6.5//10|Nah//80|Fern", ["A1", "A2"], [chart])
    assert [find(parcel) for parcel in ("DE/80331", "FR/80000")] == ["Fern", None]


def test_postcodes_are_of_the_country_that_the_title_names():
    find = zone_finder(
        zoning_of("美国尾程派送// //邮编|分区//100-199|1//200-299|2", ZONES).entries, ZONES, "CNY"
    )
    assert [find(parcel) for parcel in ("US/10115", "DE/10115")] == ["Zone 1", None]


def test_adjacent_postcodes_of_one_zone_are_one_entry():
    text = "ZIP|Zone//" + rows(range(10000, 13000), [1] * 1000 + [2] * 2000)
    assert [(entry.postcodes.first, entry.postcodes.last) for entry in zoning_of(text, ZONES).entries] == [
        ("10000", "10999"),
        ("11000", "12999"),
    ]


@given(
    st.lists(st.tuples(st.integers(10, 24), st.integers(0, 4), st.integers(1, 3)), min_size=2, max_size=12)
)
def test_the_narrowest_range_wins_however_the_entries_were_merged(lines):
    ranges = [(first, first + more, zone) for first, more, zone in lines]
    text = "Postcode|Zone//" + "//".join(f"{first}-{last}|{zone}" for first, last, zone in ranges)
    find = zone_finder(zoning_of(text, ZONES).entries, ZONES)
    for prefix in range(10, 30):
        holding = [
            (set(range(first, last + 1)), zone) for first, last, zone in ranges if first <= prefix <= last
        ]
        zones = {zone for span, zone in holding if not any(other < span for other, _ in holding)}
        assert find(f"DE/{prefix}123") == (f"Zone {zones.pop()}" if len(zones) == 1 else None)


@pytest.mark.parametrize(
    ("service", "zone"), [("World Saver Export", "Zone 1"), ("World Saver Express", "Zone 2")]
)
def test_a_column_may_be_headed_by_the_initials_of_its_service(service, zone):
    zoning = zoning_of("Country|WS zone|WSE zone//France|1|2//Japan|2|1//Peru|3|3", ZONES, service=service)
    assert zone_finder(zoning.entries, ZONES)("FR") == zone


def test_a_name_left_where_a_merge_was_undone_makes_no_second_chart():
    lines = [f"{name}|{'Malta' * (name == 'Peru')}|{1 + at % 3}" for at, name in enumerate(EIGHT)]
    merges = [Merge(row, 1, row, 2) for row in range(1, 12) if row != 8]
    (chart,) = find_charts(drawn("//".join(["Country||Zone", *lines]), merges=merges))
    assert chart.places == ["A"]
