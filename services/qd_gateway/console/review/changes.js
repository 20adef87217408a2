// The prices that moved since the account's last tariff.
import { groupBy, h } from "../core/dom.js";
import { period, places, weight } from "../core/format.js";
import { chargeName } from "../core/terms.js";
import { badge, callout, citing, empty, facts, pageLink, table } from "../core/widgets.js";
import { say } from "../core/language.js";

export function changesPanel(run) {
  const { moves, more_moves: more, added, removed, terms, charges } = run.diff;
  const shared = groupBy(moves, (move) => ({ ...move, destination: null }));
  shared.sort(([one], [other]) => !one.suspicious - !other.suspicious || !!one.fee - !!other.fee);
  const now = (same) => h("button.cited", citing(same.flatMap((move) => move.cells)), same[0].new ?? "–");
  const isForEverywhere = ([{ fee }]) =>
    !!fee && run.tariff.details.every((row) => row.fee_name !== fee || row.destination === "all others");
  return h(
    "div.stack",
    h(
      "p",
      run.reused && `${say("run_page.layout_fits")} `,
      facts(
        h("a", { href: pageLink("run", { id: run.compared_with }) }, say("run_page.see_the_earlier_tariff")),
        run.status === "converged" &&
          h("a", { href: pageLink("compare", { id: run.run_id }) }, say("run_page.compare_on_a_list")),
      ),
    ),
    removed.length > 0 && callout("warn", say("run_page.removed_places", { places: places(removed) })),
    terms.map((term) => callout("warn", term)),
    charges.map((charge) => callout("quiet", charge)),
    more > 0 && h("p.hint", say("run_page.first_of", { shown: moves.length, count: moves.length + more })),
    added.length > 0 && callout("quiet", say("run_page.added_places", { places: places(added) })),
    moves.length === 0
      ? empty(say("run_page.no_price_changed"))
      : table(shared, [
          [
            say("run_page.destination"),
            (same) =>
              places(
                same.map((move) => move.destination),
                { isEverywhere: isForEverywhere(same) },
              ),
          ],
          [say("run_page.band"), ([move]) => what(move), "tight"],
          [say("run_page.before"), ([move]) => move.old ?? "–", "number"],
          [say("run_page.now"), now, "number"],
          [say("run_page.change"), ([move]) => change(move), "number"],
        ]),
  );
}

const what = ({ fee, band, on, rate, weight_g: grams }) => [
  [fee && chargeName(fee), band, period(on)].filter(Boolean).join(" "),
  rate && h("span.hint", ` ${say("run_page.prices_at", { weight: weight(grams) })}`),
  rate && h("div.hint", rate),
];

function change({ old, new: now, suspicious }) {
  const share = Number(old) && now !== null && (now - old) / Math.abs(old);
  const text =
    share &&
    share.toLocaleString("en", { style: "percent", signDisplay: "always", maximumFractionDigits: 1 });
  return [text && badge(suspicious ? "bad" : "quiet", text), suspicious && h("div.hint.bad", suspicious)];
}
