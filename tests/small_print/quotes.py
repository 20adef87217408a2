"""Quotes typed as text, read as a person would: by answering what is asked."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from qd_auditor.checks.audit import audit
from qd_reader.answering import accept_answer
from qd_reader.drafting import propose
from qd_reader.given import Given
from qd_reader.reading import read
from qd_sheets.cells import Quote
from qd_tariff.rating import Parcel, Rater
from qd_tariff.rules import check
from qd_text.weights import parse_weight
from tests.recipe.sheets import draw

BASE = "快递报价表 2026年5月\n目的地|首重1kg|续重(元/kg)\n江苏|4|1\n广东|6|2.5\n北京|7|4\n新疆|15|12\n\n"
ENGLISH = (
    "Parcel rates June 2026 (USD)\nCountry|First 0.5kg|Each additional 0.5kg\nGermany|10|2\nJapan|8|1.5\n\n"
)
GIVEN = Given(submitted_on=date(2026, 5, 20))


@dataclass
class ReadQuote:
    reading: object
    answers: list
    draft: object
    quote: Quote

    @property
    def questions(self):
        return self.reading.questions

    @property
    def shown(self):
        """The cells of the small-print question."""
        return [cell for one in self.questions if one.kind == "small_print" for cell in one.cells]

    @property
    def tariff(self):
        assert not self.questions, [question.text for question in self.questions]
        assert not self.reading.problems
        assert [violation for violation in check(self.reading.tariff) if not violation.warning] == []
        findings = audit(self.draft, "reader", self.quote, self.answers, self.reading)
        assert [finding.text for finding in findings if finding.outcome != "confirmed"] == []
        return self.reading.tariff

    def rating(self, place, weight, *more):
        """`more` may have a day, a size such as 30x30x25, and flags."""
        day = next((date.fromisoformat(word) for word in more if word.startswith("20") and "-" in word), None)
        size = next(
            (tuple(map(Decimal, word.split("x"))) for word in more if word[0].isdigit() and "x" in word), None
        )
        flags = [word for word in more if word[0].isalpha()]
        parcel = Parcel(destination=place, weight_g=parse_weight(weight), date=day, size_cm=size, flags=flags)
        return Rater(self.tariff).rate(parcel)

    def has_prices(self, expected):
        """`expected` is like `北京 3kg 5.5; 西藏 1kg -; 江苏 1kg 30x30x25 6`, where `-` is not served."""
        parcels = [parcel.split() for parcel in expected.split(";")]
        got = [(*parcel, self.rating(*parcel).price) for *parcel, _ in parcels]
        assert got == [(*parcel, None if price == "-" else Decimal(price)) for *parcel, price in parcels]


def quote_of(text, name="报价", **others):
    sheets = (replace(draw(drawn), name=other) for other, drawn in others.items())
    return Quote(replace(draw(text), name=name), tuple(sheets))


def read_quote(quote, *replies, answers=(), given=GIVEN, draft=None):
    """Each reply answers the first open question."""
    quote = quote_of(quote) if isinstance(quote, str) else quote
    answers = list(answers)
    draft = draft or propose(quote, [], answers).recipe
    reading = read(draft, quote, answers, given)
    for number, reply in enumerate(replies, 1):
        assert reading.questions, f"nothing was asked that {reply!r} could answer"
        answers += accept_answer(reading.questions[0].model_copy(update={"key": f"q{number}"}), reply, quote)
        reading = read(draft, quote, answers, given)
    return ReadQuote(reading, answers, draft, quote)


def as_kept(answers):
    """As an account's asset holds them."""
    return [answer.model_copy(update={"key": ""}) for answer in answers]
