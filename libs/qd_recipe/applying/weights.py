"""Where a band's weights come from: its labels, a note, a convention or, failing those, an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from qd_recipe.applying.edges import HEAVY, Stated
from qd_recipe.applying.workings import Offer, Weight, Workings, weight_answered
from qd_recipe.asking import quoted
from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import take_bounds
from qd_recipe.grammar.phrases import Charge
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.tokens import Token
from qd_recipe.grammar.words import Words
from qd_recipe.questions import Answer
from qd_recipe.topics import masked
from qd_text.places.gazetteer import Place
from qd_text.weights import KILOGRAM, OUNCE, POUND, show_weight

# A place whose lightest bare weight is this or more may well be in grams.
_LIGHTEST_IN_GRAMS = 50
# The most that a parcel weighs in the United States, in pounds.
_US_LIMIT = 150
_JUST_A_STEP = Words(f"{words.STEP}[按为是:]?W(?![为一])")
_CATTY = KILOGRAM / 2


@dataclass
class Scales:
    """For one place's freight, or one of its fees."""

    workings: Workings
    place: Place
    offers: Sequence[Offer]
    is_domestic: bool

    @cached_property
    def _charges(self) -> list[Charge]:
        return [charge for offer in self.offers for charge in offer.charges]

    @cached_property
    def _weights(self) -> list[Token]:
        return [token for charge in self._charges for token in (*charge.weights, charge.unit) if token]

    @cached_property
    def _units(self) -> set[Decimal]:
        return {token.unit for token in self._weights if token.unit}

    @cached_property
    def _bare(self) -> tuple[Decimal, Decimal]:
        """The least and the greatest weight that is written with no unit."""
        bare = [token.value for token in self._weights if not token.unit and token.value] or [Decimal(0)]
        return min(bare), max(bare)

    @cached_property
    def may_be_rates(self) -> bool:
        """The sheet says 元/kg somewhere, and no band of this place is what it could mean."""
        return not any(c.step_price or c.rate for c in self._charges) and self.workings.says_per_weight

    def bare_unit(self, band: Stated, token: Token) -> Decimal | None:
        """Grams in the unit of a weight that is written without one."""
        charge, workings = band.charge, self.workings
        beside = [*((charge.bounds.bottom, charge.bounds.top) if charge.bounds else ()), charge.unit]
        if (
            unit := next((other.unit for other in beside if other and other.unit), None)
            or workings.unit_stated
        ):
            return unit
        lightest, heaviest = self._bare
        if lightest < _LIGHTEST_IN_GRAMS:
            if units := self._units & {KILOGRAM, POUND} or workings.units_named:
                return max(units)
            if OUNCE in self._units:
                return POUND
            if workings.is_chinese and _CATTY not in workings.bare_units:
                workings.convention("kilograms")
                return KILOGRAM
        cells = list(filter(None, [workings.cell_of(token)]))
        suggested = "1lb" if heaviest == _US_LIMIT and not workings.is_chinese else ""
        answer = weight_answered(workings.ask("unit", band.offer.about, quoted(cells), cells, (), suggested))
        return answer.grams if answer else None

    def weight(self, band: Stated, token: Token | None) -> Weight | None:
        unit = token and (token.unit or self.bare_unit(band, token))
        return Weight(token.value * unit, token.source) if token and unit else None

    def unit(self, band: Stated) -> Decimal:
        """What a rate with no unit of its own is quoted for."""
        answered = weight_answered(self.workings.answer("unit", band.offer.about))
        units = {answered.grams} if answered else self._units or self.workings.units_named
        return POUND if units & {POUND, OUNCE} and KILOGRAM not in units else KILOGRAM

    def is_tier(self, band: Stated, bottom: Decimal) -> bool:
        """Whether it is a band for heavy freight."""
        return bottom >= (HEAVY - 1) * POUND and bottom >= (HEAVY - 1) * self.unit(band)

    def is_whole(self, band: Stated) -> bool:
        return not band.offer.fee and self._rule("whole_weight", band) is not None

    def first_weight(self, band: Stated) -> Weight | None:
        """A note on this place's first weight outranks the header, and the header a note on everyone's."""
        charge = band.charge
        rule = None if band.offer.fee else self._rule("first_weight", band)
        if rule and (rule.places or not charge.first_weight):
            return self._heeded(rule, band)
        if charge.first_weight:
            return self.weight(band, charge.first_weight)
        if not charge.says(words.FIRST):
            if charge.says(words.WHOLE_WEIGHT) or self.is_whole(band):
                return Weight(Decimal(0), self.workings.convention("whole_weight"))
            return self.asked_weight("first_weight", band, ["0kg", "1kg", "3kg"])
        per = next((label.per for label in charge.labels if label.role == "first_price"), None)
        return self.weight(band, per) if per else self.asked_weight("first_weight", band)

    def least_weight(self, band: Stated) -> Weight | None:
        rule = self._rule("least_weight", band)
        return self.weight(band, band.charge.least_weight) or (self._heeded(rule, band) if rule else None)

    def limit(self, band: Stated) -> Weight | None:
        rule = None if band.offer.fee else self._rule("limit", band)
        return self._heeded(rule, band) if rule else None

    def minimum(self, band: Stated) -> Token | None:
        """A note's minimum charge is taken only where every band is a rate."""
        rule = None if band.offer.fee else self._rule("minimum", band)
        if band.charge.minimum or not rule or not all(c.rate for c in self._charges if c.has_money):
            return band.charge.minimum
        self.workings.read(rule.number, money=True)
        return rule.number

    def steps(
        self, band: Stated, bottom: Decimal, first: Weight | None, *, is_rate: bool
    ) -> tuple[Weight, Decimal] | None:
        """What the weight is rounded up by, and the grams that the price is quoted for."""
        charge, unit = band.charge, self.unit(band)
        per = self.weight(band, charge.per)
        quoted_for = per.grams if per else self._priced_per(unit) if is_rate else None
        # Abroad, a price for each parcel beside the rate marks small packets, however heavy the band.
        is_tier = (
            is_rate
            and self.is_tier(band, bottom)
            and (self.is_domestic or not (charge.price and charge.rate))
        )
        # After a first weight of a few grams, a further rate per kilogram is hardly by whole kilograms.
        is_further = not is_rate and not (first and first.grams % _CATTY)
        step = self._stated_step(band, is_tier=is_tier, is_rate=is_rate)
        if not step and not quoted_for:
            is_usual = (self.is_domestic or unit == POUND) and not (first and first.grams % unit)
            is_usual = is_usual and _CATTY not in self.workings.bare_units
            step = self.asked_weight("step_weight", band, suggested=show_weight(unit) if is_usual else "")
        elif not step and quoted_for and quoted_for > KILOGRAM:
            # A price by the tonne is hardly for whole tonnes.
            step = self.asked_weight("step_weight", band)
        elif (
            not step and quoted_for and (self.is_domestic or is_further or is_tier or quoted_for != KILOGRAM)
        ):
            step = Weight(quoted_for, self.workings.convention("rounds_up"))
        elif not step:
            step = self.asked_weight("step_weight", band, suggested="1g" if charge.price else "")
        if step and not step.grams:
            self.workings.problem(f"the step at {step.source} is zero")
        return (step, quoted_for or step.grams) if step and step.grams else None

    def _priced_per(self, usual: Decimal) -> Decimal:
        stated = sorted(self.workings.priced_per)
        if len(stated) > 1:
            units = " and ".join(map(show_weight, stated))
            self.workings.problem(f"the sheet gives prices for {units}; put the unit in each rate's header")
        return stated[0] if stated else usual

    def _stated_step(self, band: Stated, *, is_tier: bool, is_rate: bool) -> Weight | None:
        charge = band.charge
        if charge.step_weight:
            return self.weight(band, charge.step_weight)
        if charge.per and charge.per.kind != "U" and not (is_rate and charge.per.value == 1):
            return self.weight(band, charge.per)
        rule = self._rule("step_weight", band)
        if not rule or (is_tier and not rule.bounds) or (charge.per and _requotes(rule, charge.per)):
            return None
        return self._heeded(rule, band)

    def asked_weight(
        self, form: str, band: Stated, options: Sequence[str] = (), suggested: str = ""
    ) -> Weight | None:
        return weight_answered(self.ask(form, band, options, suggested))

    def ask(self, form: str, band: Stated, options: Sequence[str] = (), suggested: str = "") -> Answer | None:
        """A table's question is bound to the label of its column; a note's, to its place and fee."""
        charge, offer = band.charge, band.offer
        is_first = form == "first_weight"
        rates = [label for label in charge.labels if label.role in ("step_price", "rate") and not is_first]
        label = (rates or charge.labels)[0]
        # Where first weights are given row by row, a missing one is that row's own question.
        is_own = is_first and charge.has_own_first_weight
        by_label = offer.in_table and form != "zero"
        text = take_bounds(label.text)[1] if form == "step_weight" else label.text
        about = [offer.about, *[masked(text, weights=True)] * by_label, *[self.place.name] * is_own]
        if answer := self.workings.answer(form, " ".join(about)):
            return answer
        amount = charge.first_price if is_first else charge.step_price or charge.rate or charge.price
        own = self.workings.cell_of(amount) if amount else None
        cells = list(label.cells) if by_label and label.cells else [own] if own else []
        subject = f"{self.place.name} {quoted(cells)}" if is_own else quoted(cells)
        return self.workings.ask(form, " ".join(about), subject, cells, options, suggested)

    def _rule(self, kind: str, band: Stated) -> Statement | None:
        """The note of this kind that names the place most nearly, and whose band holds this one."""
        rules = [rule for rule in self.workings.rules if rule.kind == kind and _covers(rule, band)]
        for name in (self.place.name, *self.place.within) if rules else ():
            for rule in rules:
                if rule.places and any(place.name == name for place in rule.places.places):
                    return rule
        general = (rule for rule in rules if not rule.places or rule.places.places[0].kind == "others")
        return next((rule._replace(places=None) for rule in general), None)

    def _heeded(self, rule: Statement, band: Stated) -> Weight | None:
        self.workings.read(rule.number)
        return self.weight(band, rule.number)


def _requotes(rule: Statement, per: Token) -> bool:
    """Under 元/kg, 每0.5kg or 按斤 may be what the price is for, and not only how the weight is rounded."""
    step = rule.number or per
    is_quoted = rule.text.has(words.PER) or (step.kind == "U" and step.unit == _CATTY)
    is_quoted = is_quoted or (rule.text.has(_JUST_A_STEP) and not step.source.startswith("answer:"))
    is_rounding = rule.text.has(cues.ROUNDING) or rule.text.has(cues.SHORT_OF) or step.grams == 1
    return is_quoted and not is_rounding and step.grams != per.grams


def _covers(rule: Statement, band: Stated) -> bool:
    if not rule.bounds:
        return True
    low, high = (edge.grams if edge else None for edge in rule.bounds[:2])
    start = band.bottom.weight.grams if band.bottom else Decimal(0)
    # A step for light parcels is not that of a band that goes on past them.
    end = (band.top.weight.grams if band.top else None) if rule.kind == "step_weight" else start + 1
    return (low is None or start >= low - KILOGRAM) and (high is None or (end is not None and end <= high))
