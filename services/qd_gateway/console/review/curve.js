// Price against weight for one destination, over the tariff before. The gateway prices every point.
import { formOf, post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { say } from "../core/language.js";

const POINTS = 600;
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [620, 230, 44, 22, 10, 24];

export async function curve(run, destination, date, priced, unitGrams, unit) {
  const across = ticks(Math.max(5, (1.5 * priced.charged_weight_g) / unitGrams));
  // Each point stands for a slice of weight, and is priced in its middle.
  const slice = across.at(-1) / POINTS;
  const grams = Array.from({ length: POINTS }, (_, index) => ((index + 0.5) * slice * unitGrams).toFixed(3));
  const [now, before] = await Promise.all([
    pricesAt(run.run_id, destination, grams, date),
    run.compared_with && pricesAt(run.compared_with, destination, grams),
  ]);
  const up = ticks(Math.max(1, ...now, ...(before ?? [])));
  const x = (amount) => LEFT + (amount / across.at(-1)) * (WIDTH - LEFT - RIGHT);
  const y = (price) => HEIGHT - BOTTOM - (price / up.at(-1)) * (HEIGHT - BOTTOM - TOP);
  const stairs = (prices) =>
    prices.map(
      (price, index) =>
        price !== null &&
        `${prices[index - 1] == null ? "M" : "L"}${x(index * slice)},${y(price)}H${x((index + 1) * slice)}`,
    );
  const line = (name, prices) =>
    prices && h(`svg:path.${name}`, { d: stairs(prices).filter(Boolean).join("") });
  return h(
    "figure.curve",
    h(
      "figcaption",
      h("strong", say("console.price_by_weight")),
      h("span.key.now", say("console.this_tariff")),
      before && h("span.key.before", say("console.the_one_before")),
    ),
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": say("console.price_by_weight") },
      up.map((price) => [
        h("svg:path.rule", { d: `M${LEFT},${y(price)}H${WIDTH - RIGHT}` }),
        h("svg:text", { x: LEFT - 8, y: y(price) + 4, "text-anchor": "end" }, price),
      ]),
      across.map((amount) =>
        h("svg:text", { x: x(amount), y: HEIGHT - 6, "text-anchor": "middle" }, `${amount}${unit}`),
      ),
      line("before", before),
      line("now", now),
      priced.price !== null &&
        h("svg:circle", { cx: x(priced.charged_weight_g / unitGrams), cy: y(priced.price), r: 4.5 }),
    ),
  );
}

// Round numbers from 0 to `most` or just past it.
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = power * [1, 2, 5, 10].find((factor) => most / (factor * power) <= 6);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) =>
    Number((index * step).toPrecision(6)),
  );
}

async function pricesAt(run, destination, grams, date) {
  const address = `"${destination.replaceAll('"', '""')}"`;
  const parcels = new File(
    [["weight_g,destination", ...grams.map((one) => `${one},${address}`)].join("\n")],
    "curve.csv",
  );
  const { csv } = await post(runPath(run, "rates"), formOf({ parcels }), { date, draft: true });
  const thirdField = /^[\d.]+,(?:"(?:[^"]|"")*"|[^,]*),([^,]*)/gm;
  return [...csv.matchAll(thirdField)].map(([, price]) => (price ? Number(price) : null));
}
