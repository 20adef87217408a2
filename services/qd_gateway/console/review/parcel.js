// Price one parcel, with its working: by a run's tariff, or by the one that an account had on the day.
import { post, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { UNIT_GRAMS, place, weight } from "../core/format.js";
import { say } from "../core/language.js";
import { remembering } from "../core/memory.js";
import { runAddress } from "../core/runs.js";
import { flagName } from "../core/terms.js";
import { callout, cellLinks, facts, field, form, list, menu, tick } from "../core/widgets.js";
import { curve } from "./curve.js";

export const parcelPanel = (run) =>
  parcelForm({
    path: runPath(run.run_id, "rate"),
    query: { draft: true },
    tariff: run.tariff,
    day: run.effective,
    run,
  });

// `tariff` tells which fields are worth asking for. With a `run`, the destination's curve is drawn too.
export function parcelForm({ path, query, tariff, day, run }) {
  const usualUnit = tariff.details.some((row) => /lb|oz/.test(weight(row.limit_top ?? 0))) ? "lb" : "kg";
  const outcome = h("div.stack");

  async function rate({ destination, postcode, amount, unit, date, size = "" }, data) {
    fill(outcome);
    const grams = Number((amount * UNIT_GRAMS[unit]).toPrecision(15));
    const address = { destination, postcode, date: date || null, flags: data.getAll("flags") };
    const parcel = { ...address, weight_g: grams, size_cm: sidesOf(size) };
    const [priced] = await post(path, { parcels: [parcel] }, query);
    fill(outcome, working(priced, run));
    if (run && priced.destination) outcome.append(await curve(run, address, priced, usualUnit));
  }

  const key = `parcel ${path} ${JSON.stringify(query)}`;
  return h("div.stack", remembering(key, form(rate, parcelFields(tariff, day, usualUnit))), outcome);
}

function parcelFields({ details, zones, charges, weighing, volumetric_divisor: divisor }, day, usualUnit) {
  const conditions = [...charges, ...weighing].map(({ when }) => when);
  const names = new Set([...zones.map((entry) => entry.place), ...details.map((row) => row.destination)]);
  const destinations = [...names].filter((name) => name && name !== "all others");
  const takesPostcode =
    zones.some((entry) => entry.postcodes) || conditions.some((when) => when.postcodes.length);
  const takesSize = divisor || weighing.length > 0 || conditions.some((when) => when.sizes.length);
  const flags = [...new Set(conditions.map((when) => when.flag))].filter(Boolean);
  const units = [...new Set([usualUnit, ...Object.keys(UNIT_GRAMS)])].map((unit) => [unit, unit]);
  return [
    h(
      "div.parcel",
      field(say("run_page.destination"), {
        name: "destination",
        list: "destinations",
        placeholder: destinations[0],
        required: !takesPostcode,
        autocomplete: "off",
      }),
      takesPostcode && field(say("run_page.postcode"), { name: "postcode", autocomplete: "off" }),
      field(say("run_page.weight"), { name: "amount", type: "number", step: "any", min: 0, required: true }),
      menu(say("run_page.unit"), { name: "unit" }, units),
      field(say("run_page.date"), { name: "date", type: "date", value: day }),
      takesSize && field(say("run_page.size_in_cm"), { name: "size", placeholder: "40x30x20" }),
      h("button.primary", say("run_page.price_it")),
    ),
    flags.length > 0 &&
      h(
        "div.row",
        flags.map((value) => tick(flagName(value), { name: "flags", value })),
      ),
    h(
      "datalist",
      { id: "destinations" },
      destinations.map((value) => h("option", { value })),
    ),
  ];
}

function sidesOf(size) {
  const sides = size
    .normalize("NFKC")
    .split(/(?:[x×*\s]|cm|厘米)+/i)
    .filter(Boolean);
  if (sides.length && !(sides.length === 3 && sides.every((side) => side > 0)))
    throw new Error(say("run_page.three_sides"));
  return sides.length ? sides : null;
}

// Without a run there is no sheet beside it, so it links to the one that gave the price.
const working = (priced, run) => [
  priced.price === null
    ? callout("warn", say("run_page.no_price", { reason: priced.reason }))
    : h(
        "p",
        h("strong.figure", `${priced.price} ${priced.currency}`),
        " ",
        h(
          "span.muted",
          facts(
            place(priced.destination),
            weight(priced.charged_weight_g),
            !run && h("a", { href: runAddress(priced.run_id) }, say("run_page.see_the_tariff")),
          ),
        ),
      ),
  priced.left_out.length > 0 && callout("warn", say("run_page.price_leaves_out", { names: priced.left_out })),
  list(priced.working.map(({ text, cells }) => [text, " ", run && cellLinks(cells)])),
  priced.cautions.map((caution) => callout("warn", caution)),
];
