"""One price that moved between two tariffs."""

from datetime import date

from qd_messages import Sentence, joined, say, verbatim
from qd_tariff.records import Grams, Money, Record
from qd_text.weights import show_number, show_weight


class Move(Record):
    """A change in the freight or in one fee, shown at the lightest weight of the band that it affects."""

    destination: str
    fee: str | None = None
    band: Sentence
    weight_g: Grams
    # Set where the move holds only from a later day than the tariff does.
    on: date | None = None
    old: Money | None
    new: Money | None
    # The further rate for each kilogram, where that changed.
    rate: Sentence = verbatim("")
    # Why a person should look, or empty.
    suspicious: Sentence = verbatim("")
    # The cells of the new sheet that hold the numbers which changed.
    cells: list[str] = []

    def describe(self) -> Sentence:
        old, new = (say("diff.none") if one is None else show_number(one) for one in (self.old, self.new))
        change = say("diff.from_to", old=old, new=new)
        if self.old and self.new:
            change = joined([change, f"({(self.new - self.old) / abs(self.old):+.0%})"])
        if self.rate:
            change = say("diff.at_weight", change=change, weight=show_weight(self.weight_g))
        since = say("wording.from", day=self.on) if self.on else None
        what = joined(filter(None, (self.fee, since, self.band)))
        why = self.suspicious
        if why and self.cells:
            why = say("diff.at_cells", why=why, cells=self.cells)
        return joined(filter(None, (say("wording.labelled", label=what, text=change), self.rate, why)), "; ")
