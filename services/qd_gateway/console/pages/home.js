// A new sheet, what is waiting across accounts, and the latest runs.
import { formOf, get, mayChange, post } from "../core/api.js";
import { fill, groupBy, h } from "../core/dom.js";
import { accountName } from "../core/format.js";
import { runTable } from "../core/runs.js";
import { card, dropZone, empty, field, fold, form, pageLink } from "../core/widgets.js";
import { say } from "../core/language.js";

const PAGE = 30;
const MOST_WAITING = 200;
const REFRESH_MS = 10_000;

export async function homePage({ before }, signal) {
  const lists = h("div.stack");
  let shown;
  async function refresh() {
    const [waiting, latest] = await Promise.all([
      get("runs", { status: "waiting", limit: MOST_WAITING }),
      get("runs", { limit: PAGE, before }),
    ]);
    const state = JSON.stringify([waiting, latest]);
    if (state !== shown) fill(lists, waitingCard(waiting), latestCard(latest));
    shown = state;
    return latest;
  }
  const [latest, promoted] = await Promise.all([refresh(), get("accounts")]);
  const timer = setInterval(
    () => (signal.aborted ? clearInterval(timer) : refresh().catch(console.warn)),
    REFRESH_MS,
  );
  const accounts = [...promoted, ...latest].map(({ account }) => account).filter(Boolean);
  const known = groupBy(accounts, (account) => account).map(([account]) => account);
  return mayChange() ? h("div.page.beside", submitCard(known), lists) : h("div.page", lists);
}

const waitingCard = (runs) =>
  card(
    say("console.waiting_for_you"),
    runs.length ? runTable(runs) : empty(say("console.nothing_is_waiting")),
  );

const latestCard = (runs) =>
  card(
    say("console.latest_sheets"),
    runs.length ? runTable(runs) : empty(say("console.no_runs")),
    runs.length === PAGE &&
      h("a", { href: pageLink("", { before: runs.at(-1).run_id }) }, say("console.older")),
  );

function submitCard(accounts) {
  async function submit(values) {
    const run = await post("runs", formOf(values));
    location.hash = pageLink("run", { id: run.run_id });
  }
  function onchange({ target }) {
    for (const id of ["warehouse", "express_type", "site"])
      target.form[id].value = accounts[target.value]?.[id] ?? "";
  }
  const options = accounts.map((account, index) => h("option", { value: index }, accountName(account)));
  return card(
    say("console.read_a_quote_sheet"),
    form(
      submit,
      dropZone("sheet", say("console.drop_sheet")),
      accounts.length > 0 &&
        h(
          "label.field",
          h("span", say("console.account")),
          h("select", { onchange }, h("option", say("console.new_account")), options),
        ),
      h(
        "div.fields",
        field(say("console.warehouse"), { name: "warehouse" }),
        field(say("console.express_type"), { name: "express_type" }),
        field(say("console.site"), { name: "site" }),
      ),
      h("p.hint", say("console.ids_hint")),
      fold(
        say("console.more_options"),
        h(
          "div.fields",
          field(say("console.worksheet_or_product"), { name: "pick" }),
          field(say("console.effective"), { name: "effective", type: "date" }),
        ),
      ),
      h("button.primary", say("console.read_the_sheet")),
    ),
  );
}
