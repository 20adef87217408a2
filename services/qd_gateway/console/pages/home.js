// New sheets, what is waiting across accounts, and a search of every run.
import { get, mayChange } from "../core/api.js";
import { fill, groupBy, h } from "../core/dom.js";
import { say } from "../core/language.js";
import { remembering } from "../core/memory.js";
import { runTable } from "../core/runs.js";
import { button, card, empty, failure, searchField } from "../core/widgets.js";
import { uploadCard } from "./upload.js";

const PAGE = 30;
const MOST_LISTED = 1000;
const [QUICK_REFRESH_MS, REFRESH_MS] = [1000, 10_000];
const FILTERS = ["waiting", "running", "converged", "not_converged"];

export async function homePage(_query, signal) {
  const [waiting, found] = [h("div"), h("div.stack")];
  const filters = remembering(
    "run search",
    h(
      "form.row",
      { oninput: () => refresh(PAGE), onsubmit: (event) => event.preventDefault() },
      filterFields(),
    ),
  );
  let [limit, refreshes] = [PAGE, 0];
  let shown, timer;

  // Gives the runs that were found.
  async function refresh(wanted = limit) {
    const turn = ++refreshes;
    const query = { ...Object.fromEntries(new FormData(filters)), limit: (limit = wanted) };
    const requests = [get("runs", { status: "waiting", limit: MOST_LISTED }), get("runs", query)];
    const [waits, runs] = await Promise.all(requests).catch((error) => [error, []]);
    if (turn !== refreshes || signal.aborted) return runs;
    clearTimeout(timer);
    timer = setTimeout(
      () => signal.aborted || refresh(),
      runs.some((run) => run.status === "running") ? QUICK_REFRESH_MS : REFRESH_MS,
    );
    const state = JSON.stringify([waits, runs, query]);
    if (state !== shown) draw(waits, runs, query);
    shown = state;
    return runs;
  }

  function draw(waits, runs, { search, status }) {
    if (waits instanceof Error) return fill(waiting, failure(waits));
    fill(
      waiting,
      waits.length ? runTable(waits, { withNeeds: true }) : empty(say("console.nothing_is_waiting")),
    );
    fill(
      found,
      runs.length
        ? runTable(runs)
        : empty(search || status ? say("console.nothing_found") : say("console.no_runs")),
      runs.length === limit &&
        limit + PAGE <= MOST_LISTED &&
        button(say("console.older"), () => refresh(limit + PAGE), "link"),
    );
  }

  const [latest, promoted] = await Promise.all([refresh(), get("accounts")]);
  const accounts = [...promoted, ...latest].map(({ account }) => account).filter(Boolean);
  const known = groupBy(accounts, (account) => account).map(([account]) => account);
  const lists = h(
    "div.stack",
    card(say("console.waiting_for_you"), waiting),
    card(null, h("div.heading", h("h2", say("console.all_sheets")), filters), found),
  );
  return mayChange() ? h("div.page.beside", uploadCard(known, refresh), lists) : h("div.page", lists);
}

const filterFields = () => [
  searchField(say("console.search_runs")),
  h(
    "select",
    { name: "status", "aria-label": say("console.status") },
    h("option", { value: "" }, say("console.any_status")),
    FILTERS.map((value) => h("option", { value }, say(`console.filter_${value}`))),
  ),
];
