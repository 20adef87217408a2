// What checking a bill found.
import { h } from "../core/dom.js";
import { count, money, period, places, signed, weight } from "../core/format.js";
import { callout, card, list, table } from "../core/widgets.js";
import { say } from "../core/language.js";
import { optionNames } from "./columns.js";

const shown = (value, write = String) => (value === null ? "–" : write(value));

export function billReport(report, download) {
  const { differing, unpriced, repeats, heavy } = report;
  return [
    card(
      null,
      h(
        "div.heading",
        h("h2", say("bill_page.lines_match", { matched: count(report.matched), lines: count(report.lines) })),
        download,
      ),
      h("div.figures", figures(report)),
      h("p.hint", columnsUsed(report)),
      report.cautions.length > 0 && callout("warn", list(report.cautions)),
    ),
    report.causes.length > 0 &&
      card(
        say("bill_page.likely_causes"),
        table(report.causes, [
          [say("bill_page.cause"), cause],
          [say("bill_page.lines"), (one) => count(one.lines), "number"],
          [say("bill_page.difference"), (one) => signed(one.difference), "number"],
        ]),
      ),
    lines(say("bill_page.lines_that_differ"), differing, report.differing_lines, [
      [say("bill_page.charged"), (line) => line.charged, "number"],
      [say("bill_page.by_the_tariff"), (line) => line.expected, "number"],
      [say("bill_page.difference"), (line) => signed(line.difference), "number"],
    ]),
    lines(say("bill_page.unpriced"), unpriced, report.unpriced_lines, [
      [say("bill_page.cause"), (line) => line.reason ?? ""],
    ]),
    lines(say("bill_page.repeated_waybills"), repeats, report.repeated_lines, [
      [say("bill_page.charged"), (line) => shown(line.charged), "number"],
    ]),
    lines(say("bill_page.weighed_too_heavy"), heavy, report.heavy_lines, [
      [say("bill_page.own_weight"), (line) => weight(line.own_weight_g), "number"],
      [say("bill_page.difference"), (line) => shown(line.cost, signed), "number"],
    ]),
  ];
}

function figures(report) {
  const figure = (label, amount, lineCount, tone = "") =>
    h(
      "div",
      h("span.muted", label),
      h(`strong.figure.${tone}`, money(amount)),
      h(
        "span.hint",
        lineCount === undefined ? report.currency : say("bill_page.line_count", { count: count(lineCount) }),
      ),
    );
  return [
    figure(say("bill_page.billed"), report.charged_amount),
    figure(say("bill_page.at_stake"), report.at_stake, undefined, Number(report.at_stake) ? "bad" : "good"),
    figure(say("bill_page.overcharged"), report.overcharged_amount, report.overcharged),
    figure(say("bill_page.undercharged"), report.undercharged_amount, report.undercharged),
    report.unpriced > 0 && figure(say("bill_page.unpriced"), report.unpriced_amount, report.unpriced),
    report.repeats > 0 && figure(say("bill_page.repeated_waybills"), report.repeated_amount, report.repeats),
    report.heavy > 0 && figure(say("bill_page.weighed_too_heavy"), report.heavy_cost, report.heavy),
    report.payable !== null && figure(say("bill_page.payable_after_prepayment"), report.payable),
  ];
}

function columnsUsed({ columns, skipped, skipped_rows: rows }) {
  const used = Object.entries(optionNames()).filter(([name]) => columns[name]);
  const facts = used.map(([name, label]) =>
    say("bill_page.labelled", { label, text: [columns[name]].flat().join(" + ") }),
  );
  if (skipped)
    facts.push(say("bill_page.skipped", { rows: rows.slice(0, 8).join(", ") + (skipped > 8 ? "…" : "") }));
  return facts.map((fact) => h("span.fact", fact));
}

function cause({ kind, destinations, band, dates, amount }) {
  const name = {
    rounding: say("bill_page.rounding"),
    dates: say("bill_page.a_constant_difference_between"),
    everywhere: say("bill_page.nearly_every_line_differs"),
    band: say("bill_page.one_band"),
    destination: say("bill_page.one_destination"),
    amount: say("bill_page.the_same_amount_on"),
    other: say("bill_page.no_pattern"),
  }[kind];
  const facts = [
    places(destinations),
    band && band,
    dates && period(...dates),
    amount && say("bill_page.each", { amount: signed(amount) }),
  ];
  return [name, ...facts].filter(Boolean).map((fact) => h("span.fact", fact));
}

const lines = (title, total, listed, columns) =>
  total > 0 &&
  card(
    `${title} (${count(total)})`,
    total > listed.length && h("p.hint", say("bill_page.first_shown", { count: listed.length })),
    h(
      "div.bounded",
      table(listed, [
        [say("bill_page.row"), (line) => line.row],
        [say("bill_page.waybill"), (line) => shown(line.waybill)],
        [say("bill_page.destination"), (line) => line.destination],
        [say("bill_page.weight"), (line) => shown(line.weight_g, weight), "number"],
        ...columns,
      ]),
    ),
  );
