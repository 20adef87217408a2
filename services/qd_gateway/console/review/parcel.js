// Price one parcel, with its working and the destination's curve.
import { get, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { UNIT_GRAMS, place, weight } from "../core/format.js";
import { callout, cellLinks, field, form, list } from "../core/widgets.js";
import { say } from "../core/language.js";
import { curve } from "./curve.js";

export function parcelPanel(run) {
  const { details, volumetric_divisor: divisor } = run.tariff;
  const destinations = [...new Set(details.map((row) => row.destination))].filter(
    (name) => name !== "all others",
  );
  const usualUnit = details.some((row) => /lb|oz/.test(weight(row.limit_top ?? 0))) ? "lb" : "kg";
  const outcome = h("div.stack");

  async function rate({ destination, amount, unit, date, size = "" }) {
    fill(outcome);
    const grams = Number((amount * UNIT_GRAMS[unit]).toPrecision(15));
    const query = { destination, weight_g: grams, date, size_cm: sidesOf(size), draft: true };
    const priced = await get(runPath(run.run_id, "rate"), query);
    fill(outcome, working(priced));
    if (priced.destination)
      outcome.append(await curve(run, destination, date, priced, UNIT_GRAMS[usualUnit], usualUnit));
  }

  const units = Object.keys(UNIT_GRAMS).map((unit) => h("option", { selected: unit === usualUnit }, unit));
  return h(
    "div.stack",
    form(
      rate,
      h(
        "div.fields.parcel",
        field(say("console.destination"), {
          name: "destination",
          list: "destinations",
          placeholder: destinations[0],
          required: true,
          autocomplete: "off",
        }),
        field(say("console.weight"), { name: "amount", type: "number", step: "any", min: 0, required: true }),
        h("label.field", h("span", say("console.unit")), h("select", { name: "unit" }, units)),
        field(say("console.date"), { name: "date", type: "date", value: run.effective }),
        divisor && field(say("console.size_in_cm"), { name: "size", placeholder: "40x30x20" }),
        h("button.primary", say("console.price_it")),
      ),
      h(
        "datalist",
        { id: "destinations" },
        destinations.map((name) => h("option", { value: name })),
      ),
    ),
    outcome,
  );
}

function sidesOf(size) {
  const sides = size
    .normalize("NFKC")
    .split(/(?:[x×*\s]|cm|厘米)+/i)
    .filter(Boolean);
  if (sides.length && !(sides.length === 3 && sides.every((side) => side > 0)))
    throw new Error(say("console.three_sides"));
  return sides;
}

const working = ({
  price,
  currency,
  reason,
  destination,
  charged_weight_g: grams,
  working: steps,
  cautions,
}) => [
  price === null
    ? callout("warn", say("console.no_price", { reason: reason }))
    : h(
        "p",
        h("strong.figure", `${price} ${currency}`),
        h("span.muted", ` ${place(destination)} · ${weight(grams)}`),
      ),
  list(steps.map(({ text, cells }) => [text, " ", cellLinks(cells)])),
  cautions.map((caution) => callout("warn", caution)),
];
