// One account: its timeline, a parcel on any day, its settings, sheets, layouts and history.
import { layoutsCard } from "../account/layouts.js";
import { logTable } from "../account/log.js";
import { settingsCard } from "../account/settings.js";
import { timelineChart } from "../account/timeline.js";
import { get, mayChange, runPath, unlessMissing } from "../core/api.js";
import { h } from "../core/dom.js";
import { accountName, today } from "../core/format.js";
import { say } from "../core/language.js";
import { runLink, runTable } from "../core/runs.js";
import { button, card, heading, pageLink } from "../core/widgets.js";
import { datesDialog } from "../review/changing.js";
import { parcelForm } from "../review/parcel.js";
import { Session } from "../review/session.js";

const MOST_RUNS = 100;

export async function accountPage(account) {
  const [timeline, runs, deeds, settings, history, current] = await Promise.all([
    get("accounts/timeline", account),
    get("runs", { ...account, limit: MOST_RUNS }),
    get("accounts/log", account),
    ...["settings", "history", "current"].map((name) =>
      get(`accounts/${name}`, account).catch(unlessMissing),
    ),
  ]);
  const latest = timeline.periods.findLast((period) => period.run_id);
  const { tariff } = current ?? (latest ? await get(runPath(latest.run_id)) : {});
  return h(
    "div.page",
    heading(
      accountName(account),
      current
        ? [say("account_page.in_force_today"), " ", runLink(current)]
        : say("account_page.none_in_force"),
      latest && h("a.button", { href: pageLink("bill", account) }, say("console.check_a_bill")),
    ),
    card(say("account_page.timeline"), timelineChart(timeline, { actionsOf })),
    tariff &&
      card(
        say("account_page.parcel_on_any_day"),
        parcelForm({ path: "accounts/rate", query: account, tariff, day: today() }),
      ),
    settings && settingsCard(account, settings),
    card(say("console.quotes"), h("div.bounded", runTable(runs, { withAccount: false }))),
    history && layoutsCard(history),
    card(say("console.history"), h("div.bounded", logTable(deeds))),
  );
}

function actionsOf({ state, sheet, last }) {
  async function changeDates() {
    datesDialog(new Session(await get(runPath(sheet.run_id))));
  }
  const label = last ? say("console.change_dates") : say("account_page.end_tariff");
  return mayChange() && state === "in_force" && button(label, changeDates, "link");
}
