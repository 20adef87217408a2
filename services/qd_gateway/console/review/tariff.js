// The tariff as grids of destinations by bands. Every number cites its cell.
import { groupBy, h } from "../core/dom.js";
import { band, moment, perKilogram, period, places, violation, weight } from "../core/format.js";
import { evidenceName } from "../core/runs.js";
import { callout, cellLinks, fold, list } from "../core/widgets.js";
import { say } from "../core/language.js";
import { termName } from "../core/terms.js";
import { gateFindings } from "./confirm.js";

// With more bands than this, and fewer destinations, the bands run down the page.
const MOST_BANDS_ACROSS = 12;
// With no more than this, a price has room to stay on one line.
const FEW_BANDS = 2;

const cellsIn = (source = "") =>
  source.startsWith("picture:") ? [] : (source.match(/\b[A-Z]{1,3}\d+\b/g) ?? []);

export function tariffPanel(run) {
  const { details, notes, volumetric_divisor: divisor, sources } = run.tariff;
  const charges = groupBy(details, (row) => [row.is_strip_fee, row.fee_name, row.valid_from, row.valid_to]);
  const note = ({ cell, text, reason }) => [
    cellLinks([cell]),
    text,
    h("span.muted", ` (${termName(reason)})`),
  ];
  const [unpriced, remarks] = [true, false].map((kind) =>
    notes.filter((one) => one.not_priced === kind).map(note),
  );
  const section = (title, items) => items.length > 0 && [h("h3", title), list(items)];
  return h(
    "div.stack",
    run.status !== "converged" && callout("quiet", say("console.draft")),
    run.status === "converged" && !run.account && callout("quiet", say("console.no_account_hint")),
    run.confirmation && confirmation(run.confirmation),
    run.warnings.length > 0 && warnings(run.warnings),
    charges.sort(([one], [other]) => one.is_strip_fee - other.is_strip_fee).map(charge),
    divisor && h("p", say("console.volumetric_divisor"), " ", cited(divisor, sources.volumetric_divisor)),
    section(
      say("console.assumed"),
      run.assumptions.map(({ text }) => text),
    ),
    section(say("console.unpriced_charges"), unpriced),
    section(say("console.why_not_reused"), run.changes),
    section(say("console.left_out"), run.left_out),
    remarks.length > 0 && fold(say("console.plain_notes", { count: remarks.length }), list(remarks)),
  );
}

function warnings(found) {
  const said = found.map((one) => [violation(one), " ", cellLinks(one.cells, 3)]);
  return callout(
    "warn",
    said.length === 1 ? said : fold(say("console.warnings", { count: said.length }), list(said)),
  );
}

const confirmation = ({ by, at, evidence, report }) =>
  callout(
    "good",
    `${say("console.confirmed_by", { name: by })} · ${moment(at)} · ${evidenceName(evidence)}`,
    report && gateFindings(report),
  );

// The freight, or one fee: a grid for each set of bands that its destinations have.
function charge(rows) {
  const [{ is_strip_fee: isFee, fee_name: name, valid_from: from, valid_to: to }] = rows;
  const schedules = groupBy(rows, (row) => row.destination);
  const alike = groupBy(schedules, (schedule) => schedule.map(band));
  return [
    h(
      "h3",
      isFee ? say("console.fee_on_top", { name: name ?? "" }) : say("console.freight"),
      h("span.muted", ` ${period(from, to)}`),
    ),
    alike.map((same) => grid(groupBy(same, (schedule) => schedule.map(apartFromDestination)))),
  ];
}

// Destinations share a line only where the same cells gave their prices.
const apartFromDestination = (row) => ({
  ...row,
  destination: null,
  sources: { ...row.sources, destination: null },
});

function grid(lines) {
  const bands = lines[0][0];
  const label = (schedules) => {
    const cells = schedules.flatMap(([row]) => cellsIn(row.sources.destination));
    return h(
      "th.places",
      { "data-cells": cells.join(" ") },
      places(schedules.map(([row]) => row.destination)),
    );
  };
  const bandLabel = (row) =>
    h(
      "th.band",
      { "data-cells": cellsIn(row.sources.limit_top ?? row.sources.limit_bottom).join(" ") },
      band(row),
    );
  let rows = [
    [h("th"), ...bands.map(bandLabel)],
    ...lines.map((schedules) => [label(schedules), ...schedules[0].map((row) => h("td", price(row)))]),
  ];
  if (bands.length > Math.max(MOST_BANDS_ACROSS, lines.length))
    rows = rows[0].map((_, index) => rows.map((row) => row[index]));
  const [head, ...body] = rows.map((cells) => h("tr", cells));
  return h(
    bands.length > FEW_BANDS ? "table.prices" : "table.prices.roomy",
    h("thead", head),
    h("tbody", body),
  );
}

function price(row) {
  const number = (name, write = String) =>
    cited(row[name] === null ? "?" : write(row[name]), row.sources[name]);
  if (!row.served)
    return h("span.muted", cited(say("console.not_served"), row.sources.served ?? row.sources.destination));
  if (row.increment_price === null)
    return [row.continues_previous && `${say("console.band_before")} + `, number("base_amount")];
  const hasAmount = !row.continues_previous || Number(row.base_amount) !== 0;
  const hasFirstWeight = row.base_weight !== (row.continues_previous ? row.limit_bottom : 0);
  return [
    h(
      "div",
      row.continues_previous && h("small", say("console.band_before"), hasAmount && " + "),
      hasFirstWeight && h("small", say("console.first"), number("base_weight", weight)),
      hasAmount && number("base_amount"),
    ),
    h(
      "div",
      h("small", "+"),
      row.increment_weight === 1
        ? [
            number("increment_price", perKilogram),
            h(
              "small",
              "/kg",
              number("increment_weight", () => say("console.by_the_gram")),
            ),
          ]
        : [number("increment_price"), h("small", "/", number("increment_weight", weight))],
    ),
  ];
}

function cited(text, source = "") {
  const [kind] = source.split(":");
  const title = {
    answer: say("console.from_an_answer"),
    convention: say("console.assumed"),
    picture: say("console.from_a_notice"),
  }[kind];
  if (title) return h("span.uncited", { title }, text);
  return h("button.cited", { type: "button", title: source, "data-cells": cellsIn(source).join(" ") }, text);
}
