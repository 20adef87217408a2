// What the same parcels cost under each tariff, and where each is the cheapest.
import { groupBy, h } from "../core/dom.js";
import { count, money, place, signed } from "../core/format.js";
import { say } from "../core/language.js";
import { callout, card, list, pageLink, table } from "../core/widgets.js";
import { barsUpTo, largestOf } from "./bars.js";

const COLOURS = 6;
const colourOf = (index) => `tariff-${index % COLOURS}`;

export function comparisonReport(report, download) {
  const { parcels, common, unpriced, currency } = report;
  const cautions = [
    ...(common < parcels ? [say("costs.not_all_priced", { common, unpriced })] : []),
    ...report.tariffs
      .filter((tariff) => tariff.left_out.length)
      .map(({ name, left_out: charges }) => say("costs.left_out", { name, charges })),
    ...report.cautions,
  ];
  return [
    card(
      null,
      h("div.heading", h("h2", say("costs.heading", { count: parcels, currency })), download),
      totals(report),
      cautions.length > 0 && callout("warn", list(cautions)),
    ),
    report.groups.length > 0 && card(say("bill_page.where_each_wins"), h("div.wins", winners(report))),
  ];
}

function totals(report) {
  const rows = report.tariffs.map((tariff, index) => ({
    ...tariff,
    tone: colourOf(index),
    label: [
      h(`span.badge.${colourOf(index)}`, index + 1),
      " ",
      h("a", { href: pageLink("run", { id: tariff.run_id }) }, tariff.name),
    ],
  }));
  const priced = report.parcels - report.unpriced;
  rows.push({
    label: say("bill_page.each_at_its_lowest"),
    total: report.cheapest_total,
    priced,
    tone: "quiet",
  });
  const bar = barsUpTo(largestOf(rows.map((row) => row.total)));
  return table(rows, [
    [say("costs.tariff"), (row) => row.label],
    ["", (row) => bar([row.total, row.tone]), "bars"],
    [say("costs.priced"), (row) => count(row.priced), "number"],
    [say("costs.total"), (row) => money(row.total), "number"],
    [say("costs.change"), (row) => row.run_id && signed(row.change), "number"],
    [say("costs.cheapest_for"), (row) => row.run_id && count(row.cheapest_for), "number"],
  ]);
}

function winners({ groups, weights }) {
  function cell(group) {
    if (!group || group.cheapest === null) return "";
    if (Number(group.saving ?? 1) === 0) return h("span.badge.quiet", "=");
    const saving = group.saving && h("span.hint", ` ${money(group.saving)}`);
    return [h(`span.badge.${colourOf(group.cheapest)}`, group.cheapest + 1), saving];
  }
  return table(
    groupBy(groups, (group) => group.place),
    [
      [say("bill_page.destination"), ([first]) => place(first.place), "tight"],
      ...weights.map((weight) => [
        weight,
        (row) => cell(row.find((group) => group.weight === weight)),
        "won",
      ]),
    ],
  );
}
