// What checking a bill found.
import { h } from "../core/dom.js";
import { count, money, period, signed, weight } from "../core/format.js";
import { callout, card, fold, list, pageLink, table } from "../core/widgets.js";
import { say } from "../core/language.js";
import { billOptions, listRoles } from "./columns.js";
import { monthCard, statementCard } from "./statement.js";

const shown = (value, write = String) => (value === null ? "–" : write(value));

export const billReport = (report, downloads) => [
  report.warnings.length > 0 && callout("bad", list(report.warnings)),
  card(
    null,
    h(
      "div.heading",
      h("h2", say("bill_page.lines_match", { matched: report.matched, lines: report.lines })),
      h("div.row", downloads),
    ),
    h("div.figures", figures(report)),
  ),
  statementCard(report),
  report.causes.length > 0 &&
    card(
      say("bills.title_causes"),
      table(report.causes, [
        [say("bill_page.cause"), (cause) => cause.text],
        [say("bill_page.lines"), (cause) => count(cause.lines), "number"],
        [say("bill_page.difference"), (cause) => signed(cause.difference), "number"],
      ]),
    ),
  findings(report),
  monthCard(report),
  basisCard(report),
];

function figures(report) {
  const figure = (label, amount, lines, tone = "") =>
    h(
      "div",
      h("span.muted", label),
      h(`strong.figure.${tone}`, money(amount)),
      h("span.hint", lines ? say("bill_page.line_count", { count: lines }) : report.currency),
    );
  // Nothing at stake is good news only where everything was checked.
  const calm = report.unpriced || report.warnings.length ? "warn" : "good";
  return [
    figure(say("bill_page.billed"), report.statement.billed),
    figure(say("bill_page.at_stake"), report.at_stake, 0, Number(report.at_stake) ? "bad" : calm),
    figure(say("bill_page.to_pay"), report.statement.to_pay),
    report.unpriced > 0 &&
      figure(say("bill_page.not_checked"), report.unpriced_amount, report.unpriced, "warn"),
    report.overcharged > 0 &&
      figure(say("bill_page.overcharged"), report.overcharged_amount, report.overcharged),
    report.undercharged > 0 &&
      figure(say("bill_page.undercharged"), report.undercharged_amount, report.undercharged),
  ];
}

function findings(report) {
  const amount = (label, name, write = money) => [label, (line) => shown(line[name], write), "number"];
  const parcel = [
    [say("bill_page.row"), (line) => line.row],
    [say("bill_page.waybill"), (line) => shown(line.waybill)],
    [say("bill_page.date"), (line) => shown(line.date), "tight"],
    [say("bill_page.destination"), (line) => shown(line.destination)],
  ];
  const billed = [
    ...parcel,
    amount(say("bill_page.weight"), "weight_g", weight),
    amount(say("bill_page.charged"), "charged"),
  ];
  const claim = amount(say("bill_page.claim"), "claim");
  const sections = [
    listing(say("bills.title_differing"), report.differing, report.differing_lines, [
      ...billed,
      amount(say("bill_page.by_the_tariff"), "expected"),
      amount(say("bill_page.difference"), "difference", signed),
    ]),
    listing(say("bills.title_heavy"), report.heavy, report.heavy_lines, [
      ...billed,
      amount(say("bill_page.own_weight"), "own_weight_g", weight),
      claim,
    ]),
    listing(say("bills.title_misdirected"), report.misdirected, report.misdirected_lines, [
      ...billed,
      [say("bill_page.sent_to"), (line) => line.own_destination],
      claim,
    ]),
    listing(say("bills.title_repeated"), report.repeats, report.repeated_lines, [...billed, claim]),
    listing(say("bills.title_not_shipped"), report.not_shipped, report.not_shipped_lines, [...billed, claim]),
    listing(say("bills.title_unpriced"), report.unpriced, report.unpriced_lines, [
      ...billed,
      [say("bill_page.cause"), (line) => line.reason],
    ]),
    listing(say("bills.title_not_billed"), report.not_billed, report.not_billed_parcels, [
      [say("bill_page.file"), (line) => line.filename],
      ...parcel,
    ]),
  ].filter(Boolean);
  return sections.length > 0 && card(null, sections);
}

const listing = (title, total, listed, columns) =>
  total > 0 &&
  fold(
    `${title} (${count(total)})`,
    total > listed.length && h("p.hint", say("bill_page.first_shown", { count: listed.length })),
    h("div.bounded", table(listed, columns)),
  );

function basisCard(report) {
  const { skipped, skipped_rows: rows } = report;
  const tariffs = report.priced_by.map((use) => [
    h("span.fact", h("a", { href: pageLink("run", { id: use.run_id }) }, use.quote)),
    h("span.fact", say("bill_page.priced_days", { count: use.lines })),
    use.first_day && h("span.fact", period(use.first_day, use.last_day)),
  ]);
  return card(
    say("bill_page.what_it_rests_on"),
    list(tariffs),
    h("p.hint", columnsUsed(report.columns, billOptions())),
    report.shipment_columns.map((one) =>
      h("p.hint", h("span.fact", one.filename), columnsUsed(one, listRoles())),
    ),
    skipped > 0 &&
      h("p.hint", say("bill_page.skipped", { rows: rows.slice(0, 8).join(", ") + (skipped > 8 ? "…" : "") })),
    report.cautions.length > 0 && callout("warn", list(report.cautions)),
  );
}

const columnsUsed = (columns, labels) =>
  Object.entries(labels)
    .filter(([name]) => columns[name]?.length)
    .map(([name, label]) =>
      h("span.fact", say("bill_page.labelled", { label, text: [columns[name]].flat().join(" + ") })),
    );
