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
        : say("console.no_account"),
      period(run.effective, run.ends),
      run.tariff?.currency,
      run.run_id.slice(0, 8),
    ),
    h("a.button", { href: pageLink("rounds", { id: run.run_id }) }, say("console.rounds")),
    converged && h("a.button", { href: pageLink("bill", { id: run.run_id }) }, say("console.check_a_bill")),
    converged && button(say("console.export"), () => exportDialog(run)),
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
    isOpen && askingButton(say("console.cancel_the_run"), say("console.cancel_effect"), act("cancel")),
    run.status === "not_converged" &&
      run.needs.length > 0 &&
      askingButton(say("console.give_up"), say("console.give_up_effect"), act("cancel")),
    run.resumable && askingButton(say("console.resume"), say("console.resume_effect"), resume),
    isOfAccount &&
      !run.withdrawn_by &&
      askingButton(say("console.withdraw"), say("console.withdraw_effect"), act("withdraw"), () =>
        timelineAfter(run, "withdraw"),
      ),
    isOfAccount &&
      (!run.asset_version || run.withdrawn_by) &&
      button(say("console.confirm_and_promote"), () => confirmDialog(session), stands(run) ? "" : "primary"),
  ];
}

function exportDialog(run) {
  const format = (value, label) => choice(label, { name: "format", value, checked: value === "xlsx" });
  const beside = ["zones", "charges", "weighing"].filter((name) => run.tariff[name].length);
  const tables = ["rows", ...beside].map((name) => [name, say(`console.table_${name}`)]);
  dialog(
    say("console.export"),
    say("console.download"),
    ({ table, ...options }) =>
      download(runPath(run.run_id, "export"), { ...options, table: options.format === "csv" ? table : null }),
    h("div.row", format("xlsx", "Excel"), format("csv", "CSV"), format("json", "JSON")),
    beside.length > 0 && menu(say("console.csv_table"), { name: "table" }, tables),
    run.tariff.charges.length > 0 &&
      tick(say("console.freight_only"), { name: "freight_only", value: "true" }),
  );
}
