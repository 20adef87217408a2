"""A bill's report as text."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from qd_bills.report import BillLine, BillReport, BillStatement, MonthFigures, Share, StatedAmount
from qd_messages import Sentence, joined, say, verbatim
from qd_tariff.column_words import role_name
from qd_tariff.table import width_of
from qd_tariff.wording import printable, show_some
from qd_text.weights import show_weight

_MOST_DESCRIBED = 5
_MOST_SHARES = 6


def report_text(report: BillReport) -> str:
    blocks = [
        [say("bills.warning", text=text) for text in report.warnings],
        _basis(report),
        _findings(report),
        _details(report),
        _month(report.month),
        [say("bills.note", text=text) for text in report.cautions],
        _outside_statement(report.statement),
        _aligned(statement_rows(report.statement), report.currency),
    ]
    paragraphs = ("\n".join(printable(verbatim(line).worded()) for line in block) for block in blocks)
    return "\n\n".join(filter(None, paragraphs))


def statement_rows(statement: BillStatement) -> Iterator[tuple[Sentence, int | None, Decimal]]:
    """Each row's name, its count of lines and its amount. What is taken off is negative."""
    yield from ((part.name, part.lines, part.amount) for part in statement.parts)
    yield say("bills.billed"), None, statement.billed
    if statement.prepaid:
        yield say("bills.prepaid"), None, -statement.prepaid
    for claim in statement.claims:
        yield say("bills.claimed", ground=claim.name), claim.lines, -claim.amount
    yield say("bills.to_pay"), None, statement.to_pay


def line_text(line: BillLine) -> Sentence:
    if line.difference is None:
        return say("bills.line_unpriced", parcel=_parcel(line), reason=printable(line.reason or ""))
    return say(
        "bills.line_differing",
        parcel=_parcel(line),
        charged=line.charged,
        expected=line.expected,
        difference=f"{line.difference:+}",
    )


def _parcel(line: BillLine) -> Sentence:
    weight = show_weight(line.weight_g) if line.weight_g else None
    facts = filter(None, (line.waybill, line.destination[:40], weight))
    return joined([say("bills.row", row=str(line.row)), *map(printable, facts)], ", ")


def _basis(report: BillReport) -> Iterator[Sentence]:
    used = report.columns
    yield say("bills.header_at", worksheet=used.worksheet, row=used.header_row)
    weight = say("bills.in_unit", header=used.weight, unit=used.weight_unit)
    roles = {"waybill": used.waybill, "date": used.date, "destination": " + ".join(used.destination)}
    roles |= {"weight": weight, "amount": used.amount, "kind": used.kind, "own_weight": used.own_weight}
    yield say("bills.columns_used", columns=_roles(roles))
    lists: dict[Sentence, list[str]] = {}
    for one in report.shipment_columns:
        own = one.weight and say("bills.in_unit", header=one.weight, unit=one.weight_unit)
        roles = {"waybill": one.waybill, "weight": own, "destination": " + ".join(one.destination)}
        roles |= {"courier": one.courier, "merchant": one.merchant}
        lists.setdefault(say("bills.columns_used", columns=_roles(roles)), []).append(one.filename)
    for columns, filenames in lists.items():
        yield say("bills.lists_used", filenames=list(dict.fromkeys(filenames)), columns=columns)
    if report.skipped:
        yield say("bills.skipped", rows=show_some([str(row) for row in report.skipped_rows]))
    for use in report.priced_by:
        tariff = say("bills.quote_of_run", quote=use.quote, run=use.run_id[:8])
        if use.first_day:
            yield say(
                "bills.priced_days", tariff=tariff, count=use.lines, first=use.first_day, last=use.last_day
            )
        else:
            yield say("bills.priced_undated", tariff=tariff, count=use.lines)


def _roles(headers: dict[str, str | None]) -> list[Sentence]:
    return [joined([role_name(role), header]) for role, header in headers.items() if header]


def _findings(report: BillReport) -> Iterator[Sentence]:
    def money(amount: Decimal) -> str:
        return f"{amount:,} {report.currency}"

    yield say(
        "bills.lines_match", matched=report.matched, count=report.lines, total=money(report.statement.billed)
    )
    found = [
        say("bills.overcharged", count=report.overcharged, amount=money(report.overcharged_amount)),
        say("bills.undercharged", count=report.undercharged, amount=money(report.undercharged_amount)),
        say("bills.unpriced", count=report.unpriced, amount=money(report.unpriced_amount)),
        say("bills.repeats", count=report.repeats, amount=money(report.repeated_amount)),
        say(
            "bills.heavy",
            count=report.heavy,
            amount=money(report.heavy_cost),
            tolerance=show_weight(report.tolerance_g),
        ),
        say("bills.misdirected", count=report.misdirected or 0),
        say("bills.not_shipped", count=report.not_shipped or 0, amount=money(report.not_shipped_amount)),
        say("bills.not_billed", count=report.not_billed or 0),
    ]
    yield from _indented(finding for finding in found if finding.values["count"])
    if report.at_stake:
        yield say("bills.at_stake", amount=money(report.at_stake))


def _details(report: BillReport) -> Iterator[Sentence]:
    causes = [
        say("bills.cause", text=cause.text, count=cause.lines, difference=f"{cause.difference:+,}")
        for cause in report.causes
    ]
    heavy = [
        say(
            "bills.line_heavy",
            parcel=_parcel(line),
            own=show_weight(line.own_weight_g or Decimal(0)),
            cost=line.cost or 0,
        )
        for line in report.heavy_lines[:_MOST_DESCRIBED]
    ]
    misdirected = [
        say("bills.line_misdirected", parcel=_parcel(line), own=(line.own_destination or "")[:40])
        for line in report.misdirected_lines[:_MOST_DESCRIBED]
    ]
    unbilled = [
        joined([parcel.filename, say("bills.row", row=str(parcel.row)), parcel.waybill], ", ")
        for parcel in report.not_billed_parcels[:_MOST_DESCRIBED]
    ]
    yield from _section(say("bills.title_causes"), len(causes), causes)
    yield from _section(
        say("bills.title_differing"), report.differing, map(line_text, report.differing_lines)
    )
    yield from _section(say("bills.title_unpriced"), report.unpriced, map(line_text, report.unpriced_lines))
    yield from _section(say("bills.title_repeated"), report.repeats, map(_parcel, report.repeated_lines))
    yield from _section(say("bills.title_heavy"), report.heavy, heavy)
    yield from _section(say("bills.title_misdirected"), report.misdirected, misdirected)
    yield from _section(
        say("bills.title_not_shipped"), report.not_shipped, map(_parcel, report.not_shipped_lines)
    )
    yield from _section(say("bills.title_not_billed"), report.not_billed, unbilled)


def _section(title: Sentence, count: int | None, texts: Iterable[Sentence]) -> Iterator[Sentence]:
    if not count:
        return
    yield say("bills.heading", title=title)
    yield from _indented(text for text, _ in zip(texts, range(_MOST_DESCRIBED), strict=False))
    if count > _MOST_DESCRIBED:
        yield from _indented([say("bills.more", count=count - _MOST_DESCRIBED)])


def _month(month: MonthFigures) -> Iterator[Sentence]:
    if month.mean_weight_g:
        yield say("bills.month", parcels=month.parcels, weight=show_weight(month.mean_weight_g))
        yield from _indented([_shares(month.by_province), _shares(month.by_band)])
    yield from month.tiers


def _shares(shares: Sequence[Share]) -> Sentence:
    return verbatim(show_some([f"{share.name} {share.share:.0%}" for share in shares], _MOST_SHARES))


def _outside_statement(statement: BillStatement) -> Iterator[Sentence]:
    for title, amounts in (
        (say("bills.title_not_understood"), statement.not_understood),
        (say("bills.title_unused_columns"), statement.unused_columns),
    ):
        yield from _section(title, len(amounts), map(_stated, amounts))
    differing = [total for total in statement.totals if total.difference]
    for total in differing[:_MOST_DESCRIBED]:
        yield say("bills.total_differs", total=_stated(total), difference=f"{total.difference:+,}")
    if statement.totals and not differing:
        yield say("bills.totals_agree")


def _stated(amount: StatedAmount) -> Sentence:
    row = [say("bills.row", row=str(amount.row))] if amount.row else []
    label = [amount.label] if amount.label not in ("", amount.worksheet) else []
    return joined([amount.worksheet, *row, *label, f"{amount.amount:,}"], ", ")


def _aligned(rows: Iterable[tuple[Sentence, int | None, Decimal]], currency: str) -> Iterator[str]:
    cells = [
        (name.worded(), "" if count is None else f"{count:,}", f"{amount:,}") for name, count, amount in rows
    ]
    names, counts, amounts = (max(width_of(cell) for cell in column) for column in zip(*cells, strict=True))
    yield say("bills.title_statement", currency=currency)
    for name, count, amount in cells:
        yield f"  {name}{' ' * (names - width_of(name))}  {count:>{counts}}  {amount:>{amounts}}"


def _indented(lines: Iterable[Sentence]) -> Iterator[Sentence]:
    return (joined(["  ", line], "") for line in lines)
