// A run's name and state, and what can be done with it now.
import { timelineAfter } from "../account/timeline.js";
import { download, mayChange, post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { accountName, period } from "../core/format.js";
import { say } from "../core/language.js";
import { stands, statusBadge } from "../core/runs.js";
import {
  askingButton,
  button,
  choice,
  dialog,
  facts,
  heading,
  menu,
  pageLink,
  tick,
} from "../core/widgets.js";
import { confirmDialog } from "./confirm.js";

export function runHeading(session) {
  const { run } = session;
  const converged = run.status === "converged";
  return heading(
    [run.filename, statusBadge(run)],
    facts(
      run.account
        ? h("a", { href: pageLink("account", run.account) }, accountName(run.account))
        : say("run_page.no_account"),
      period(run.effective, run.ends),
      run.tariff?.currency,
      run.run_id.slice(0, 8),
    ),
    h("a.button", { href: pageLink("rounds", { id: run.run_id }) }, say("run_page.rounds")),
    converged && h("a.button", { href: pageLink("bill", { id: run.run_id }) }, say("console.check_a_bill")),
    converged && button(say("run_page.export"), () => exportDialog(run)),
    mayChange() && !run.revised_in && decisions(session),
  );
}

function decisions(session) {
  const { run } = session;
  const act = (route) => () => session.decide(route, {}, run);
  const resume = () => post(runPath(run.run_id, "resume")).then(() => session.refresh());
  const isOpen = ["running", "awaiting_answers"].includes(run.status);
  const isOfAccount = run.status === "converged" && !!run.account;
  return [
    isOpen && askingButton(say("run_page.cancel_the_run"), say("run_page.cancel_effect"), act("cancel")),
    run.status === "not_converged" &&
      run.needs.length > 0 &&
      askingButton(say("run_page.give_up"), say("run_page.give_up_effect"), act("cancel")),
    run.resumable && askingButton(say("run_page.resume"), say("run_page.resume_effect"), resume),
    isOfAccount &&
      !run.withdrawn_by &&
      askingButton(say("console.withdraw"), say("run_page.withdraw_effect"), act("withdraw"), () =>
        timelineAfter(run, "withdraw"),
      ),
    isOfAccount &&
      (!run.asset_version || run.withdrawn_by) &&
      button(say("run_page.confirm_and_promote"), () => confirmDialog(session), stands(run) ? "" : "primary"),
  ];
}

function exportDialog(run) {
  const format = (value, label) => choice(label, { name: "format", value, checked: value === "xlsx" });
  const beside = ["zones", "charges", "weighing"].filter((name) => run.tariff[name].length);
  const tables = ["rows", ...beside].map((name) => [name, say(`run_page.table_${name}`)]);
  dialog(
    say("run_page.export"),
    say("run_page.download"),
    ({ table, ...options }) =>
      download(runPath(run.run_id, "export"), { ...options, table: options.format === "csv" ? table : null }),
    h("div.row", format("xlsx", "Excel"), format("csv", "CSV"), format("json", "JSON")),
    beside.length > 0 && menu(say("run_page.csv_table"), { name: "table" }, tables),
    run.tariff.charges.length > 0 &&
      tick(say("run_page.freight_only"), { name: "freight_only", value: "true" }),
  );
}
