// Where a bill's money is: its statement, and its shares by merchant, province and band.
import { h } from "../core/dom.js";
import { count, money, signed, weight } from "../core/format.js";
import { say } from "../core/language.js";
import { callout, card, list, table } from "../core/widgets.js";
import { barsUpTo, largestOf } from "./bars.js";

const negated = (amount) => (Number(amount) ? `-${amount}` : amount);

export function statementCard({ statement }) {
  const { parts, billed, prepaid, claims, to_pay: toPay } = statement;
  const rows = [
    ...parts.map((part) => ({ ...part, tone: part.kind === "charge" ? "warn" : "busy" })),
    { name: h("strong", say("bill_page.billed")), amount: billed, tone: "quiet" },
    ...(Number(prepaid) ? [{ name: say("bills.prepaid"), amount: negated(prepaid), tone: "quiet" }] : []),
    ...claims.map(({ name, lines, amount }) => ({
      name: say("bills.claimed", { ground: name }),
      lines,
      amount: negated(amount),
      tone: "bad",
    })),
    { name: h("strong", say("bill_page.to_pay")), amount: toPay, tone: "good" },
  ];
  const bar = barsUpTo(largestOf(rows.map((row) => row.amount)));
  return card(
    say("bill_page.where_the_money_is"),
    table(rows, [
      [say("bill_page.item"), (row) => row.name],
      ["", (row) => bar([row.amount, row.tone]), "bars"],
      [say("bill_page.lines"), (row) => (row.lines === undefined ? "" : count(row.lines)), "number"],
      [say("bill_page.amount"), (row) => money(row.amount), "number"],
    ]),
    outsideStatement(statement),
  );
}

function outsideStatement({ totals, not_understood: unknown, unused_columns: unused }) {
  const named = ({ worksheet, row, label, amount }) =>
    [worksheet, row && say("bills.row", { row }), label !== worksheet && label, money(amount)]
      .filter(Boolean)
      .join(", ");
  const differing = totals.filter((total) => Number(total.difference));
  const differs = (total) =>
    say("bills.total_differs", { total: named(total), difference: signed(total.difference) });
  return [
    differing.length > 0 && callout("bad", list(differing.map(differs))),
    totals.length > 0 && differing.length === 0 && h("p.hint.good", say("bills.totals_agree")),
    unknown.length > 0 && callout("warn", say("bills.title_not_understood"), list(unknown.map(named))),
    unused.length > 0 && h("div.hint", say("bills.title_unused_columns"), list(unused.map(named))),
  ];
}

export function monthCard({ month }) {
  if (!month.mean_weight_g) return null;
  return card(
    say("bill_page.the_month"),
    h("p", say("bill_page.month_figures", { parcels: month.parcels, weight: weight(month.mean_weight_g) })),
    month.tiers.length > 0 && callout("busy", list(month.tiers)),
    shares(say("bill_page.merchant"), month.by_merchant),
    shares(say("bill_page.province"), month.by_province),
    shares(say("bill_page.band"), month.by_band),
  );
}

function shares(title, items) {
  if (!items.length) return null;
  const bar = barsUpTo(largestOf(items.map((item) => item.amount)));
  return h(
    "div.bounded.shares",
    table(items, [
      [title, (item) => item.name],
      ["", (item) => bar([item.amount - item.at_stake, "busy"], [item.at_stake, "bad"]), "bars"],
      [
        say("bill_page.parcels"),
        (item) => `${count(item.parcels)} · ${Math.round(item.share * 100)}%`,
        "number",
      ],
      [say("bill_page.amount"), (item) => money(item.amount), "number"],
      [say("bill_page.at_stake"), (item) => money(item.at_stake), "number"],
    ]),
  );
}
