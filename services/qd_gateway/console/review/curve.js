// Price against weight for one destination, over the tariff before. The gateway prices every point.
import { post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { UNIT_GRAMS } from "../core/format.js";
import { say } from "../core/language.js";

const POINTS = 300;
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [620, 230, 44, 22, 10, 24];

export async function curve(run, address, priced, unit) {
  const unitGrams = UNIT_GRAMS[unit];
  const across = ticks(Math.max(5, (1.5 * priced.charged_weight_g) / unitGrams));
  // Each point stands for a slice of weight, and is priced in its middle.
  const slice = across.at(-1) / POINTS;
  const grams = Array.from({ length: POINTS }, (_, index) => ((index + 0.5) * slice * unitGrams).toFixed(3));
  const [now, before] = await Promise.all([
    pricesAt(run.run_id, address, grams),
    run.compared_with && pricesAt(run.compared_with, { ...address, date: null }, grams),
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
      h("strong", say("run_page.price_by_weight")),
      h("span.key.now", say("run_page.this_tariff")),
      before && h("span.key.before", say("run_page.the_one_before")),
    ),
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": say("run_page.price_by_weight") },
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

async function pricesAt(run, address, grams) {
  const parcels = grams.map((weight_g) => ({ ...address, weight_g }));
  const priced = await post(runPath(run, "rate"), { parcels }, { draft: true });
  return priced.map(({ price }) => (price === null ? null : Number(price)));
}
