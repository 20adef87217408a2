// A tariff's rows as grids of destinations by bands. Every number cites its cell.
import { groupBy, h } from "../core/dom.js";
import { band, perKilogram, period, places, weight } from "../core/format.js";
import { listed, say } from "../core/language.js";
import { chargeName } from "../core/terms.js";
import { citing } from "../core/widgets.js";
import { cellsIn } from "../sheet/addresses.js";

// With more bands than this, and fewer destinations, the bands run down the page.
const MOST_BANDS_ACROSS = 12;
// With no more than this, a price has room to stay on one line.
const FEW_BANDS = 2;

// The freight first, and then each fee.
export const priceLists = (rows) =>
  groupBy(rows, (row) => [row.is_strip_fee, row.fee_name, row.valid_from, row.valid_to])
    .sort(([one], [other]) => one.is_strip_fee - other.is_strip_fee)
    .map(priceList);

// The freight, or one fee: a grid for each set of bands that its destinations have.
function priceList(rows) {
  const [{ is_strip_fee: isFee, fee_name: name, valid_from: from, valid_to: to }] = rows;
  const schedules = groupBy(rows, (row) => row.destination);
  const alike = groupBy(schedules, (schedule) => schedule.map(band));
  return [
    h(
      "h3",
      isFee ? say("run_page.fee_on_top", { name: chargeName(name ?? "") }) : say("run_page.freight"),
      h("span.muted", ` ${period(from, to)}`),
    ),
    alike.map((same) =>
      grid(
        groupBy(same, (schedule) => schedule.map(apartFromDestination)),
        schedules.length === 1,
      ),
    ),
  ];
}

// Destinations share a line only where the same cells gave their prices.
const apartFromDestination = (row) => ({
  ...row,
  destination: null,
  place_code: null,
  sources: { ...row.sources, destination: null },
});

function grid(lines, isEverywhere) {
  const bands = lines[0][0];
  const label = (schedules) => {
    const cells = schedules.flatMap(([row]) => cellsIn(row.sources.destination));
    return h(
      "th.places",
      citing(cells),
      places(
        schedules.map(([row]) => row.destination),
        { isEverywhere },
      ),
    );
  };
  const bandLabel = (row) =>
    h("th.band", citing(cellsIn(row.sources.limit_top ?? row.sources.limit_bottom)), band(row));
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
    return h("span.muted", cited(say("run_page.not_served"), row.sources.served ?? row.sources.destination));
  if (row.increment_price === null)
    return [row.continues_previous && `${say("run_page.band_before")} + `, number("base_amount")];
  const hasAmount = !row.continues_previous || Number(row.base_amount) !== 0;
  const hasFirstWeight = row.base_weight !== (row.continues_previous ? row.limit_bottom : 0);
  return [
    h(
      "div",
      row.continues_previous && h("small", say("run_page.band_before"), hasAmount && " + "),
      hasFirstWeight && h("small", say("run_page.first"), number("base_weight", weight)),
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
              number("increment_weight", () => say("run_page.by_the_gram")),
            ),
          ]
        : [number("increment_price"), h("small", "/", number("increment_weight", weight))],
    ),
  ];
}

export function cited(text, source = "") {
  const [kind] = source.split(":");
  const title = {
    answer: say("run_page.from_an_answer"),
    convention: say("run_page.assumed"),
    picture: say("run_page.from_a_notice"),
    option: say("run_page.from_an_answer"),
  }[kind];
  if (title) return h("span.uncited", { title }, text);
  return h(
    "button.cited",
    { type: "button", title: listed(cellsIn(source)), ...citing(cellsIn(source)) },
    text,
  );
}
