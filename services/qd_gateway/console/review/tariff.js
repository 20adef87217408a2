// The tariff: its prices, zones, charges and weighing, and what was left out of it.
import { get, runPath } from "../core/api.js";
import { groupBy, h } from "../core/dom.js";
import { count, moment, place, violation } from "../core/format.js";
import { say } from "../core/language.js";
import { evidenceName } from "../core/runs.js";
import {
  awaited,
  callout,
  cellLinks,
  citing,
  fold,
  list,
  pageLink,
  section,
  table,
} from "../core/widgets.js";
import { cellsIn } from "../sheet/addresses.js";
import { gateFindings } from "./confirm.js";
import { cited, priceLists } from "./prices.js";

const MOST_IN_A_ZONE = 60;

export function tariffPanel(run) {
  const { details, notes, zones, charges, weighing, volumetric_divisor: divisor, sources } = run.tariff;
  const note = ({ cell, text }) => [cellLinks([cell]), text];
  const [unpriced, remarks] = [true, false].map((kind) =>
    notes.filter((one) => one.not_priced === kind).map(note),
  );
  return h(
    "div.stack",
    run.status !== "converged" && callout("quiet", say("run_page.draft")),
    run.status === "converged" && !run.account && callout("quiet", say("run_page.no_account_hint")),
    run.from_picture && !run.confirmation && callout("warn", say("run_page.from_picture")),
    run.confirmation && confirmation(run.confirmation),
    run.warnings.length > 0 && warnings(run.warnings),
    priceLists(details),
    charges.length + weighing.length > 0 && awaited(get(runPath(run.run_id, "terms")).then(termLists)),
    run.account &&
      charges.some((charge) => charge.figure === null) &&
      h("a", { href: pageLink("account", run.account) }, say("run_page.give_figures")),
    divisor && h("p", say("run_page.volumetric_divisor"), " ", cited(divisor, sources.volumetric_divisor)),
    zones.length > 0 && fold(say("run_page.zone_chart", { count: zones.length }), zoneTable(zones)),
    section(say("run_page.assumed"), list(run.assumptions.map(({ text }) => text))),
    section(say("run_page.unpriced_charges"), list(unpriced)),
    section(say("run_page.why_not_reused"), list(run.changes)),
    section(say("run_page.left_out"), list(run.left_out)),
    remarks.length > 0 && fold(say("run_page.plain_notes", { count: remarks.length }), list(remarks)),
  );
}

function termLists({ charges, weighing }) {
  const lines = (terms) => list(terms.map(({ text, cells }) => [text, " ", cellLinks(cells)]));
  return [
    section(say("run_page.table_charges"), lines(charges)),
    section(say("run_page.table_weighing"), lines(weighing)),
  ];
}

function zoneTable(zones) {
  const entry = ({ place: name, postcodes, source }) => {
    const codes = postcodes && [...new Set([postcodes.first, postcodes.last])].join("–");
    return h(
      "button.cited",
      { type: "button", ...citing(cellsIn(source)) },
      [place(name), codes].filter(Boolean).join(" "),
    );
  };
  const members = (entries) => [
    entries.slice(0, MOST_IN_A_ZONE).map(entry),
    entries.length > MOST_IN_A_ZONE &&
      h("span.muted", say("run_page.first_of", { shown: MOST_IN_A_ZONE, count: count(entries.length) })),
  ];
  const byZone = groupBy(zones, (one) => one.zone);
  byZone.sort(([one], [other]) => (one.zone ?? "").localeCompare(other.zone ?? "", "en", { numeric: true }));
  return table(byZone, [
    [say("run_page.zone"), ([{ zone }]) => zone ?? say("run_page.not_served"), "tight"],
    [say("run_page.destination"), members],
  ]);
}

function warnings(found) {
  const said = found.map((one) => [violation(one), " ", cellLinks(one.cells, 3)]);
  return callout(
    "warn",
    said.length === 1 ? said : fold(say("run_page.warnings", { count: said.length }), list(said)),
  );
}

const confirmation = ({ by, at, evidence, report }) =>
  callout(
    "good",
    `${say("run_page.confirmed_by", { name: by })} · ${moment(at)} · ${evidenceName(evidence)}`,
    report && gateFindings(report),
  );
