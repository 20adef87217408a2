// A run's name and state, and what can be done with it now.
import { getFile, mayChange, post, runPath } from "../core/api.js";
import { h, save } from "../core/dom.js";
import { accountName } from "../core/format.js";
import { needsConfirming, statusBadge } from "../core/runs.js";
import { askingButton, dialog, heading, pageLink } from "../core/widgets.js";
import { say } from "../core/language.js";
import { confirmDialog } from "./confirm.js";

export function runHeading(run, update) {
  const converged = run.status === "converged";
  const facts = [
    run.account
      ? h("a", { href: pageLink("account", run.account) }, accountName(run.account))
      : say("console.no_account"),
    run.effective && say("console.effective_on", { day: run.effective }),
    run.tariff?.currency,
    run.run_id.slice(0, 8),
  ];
  return heading(
    [run.filename, statusBadge(run)],
    facts.filter(Boolean).map((fact) => h("span.fact", fact)),
    h("a.button", { href: pageLink("rounds", { id: run.run_id }) }, say("console.rounds")),
    converged && h("a.button", { href: pageLink("bill", { id: run.run_id }) }, say("console.check_a_bill")),
    converged && h("button", { onclick: () => exportDialog(run) }, say("console.export")),
    mayChange() && changes(run, update),
  );
}

function changes(run, update) {
  const act = (verb) => async () => update(await post(runPath(run.run_id, verb)));
  const isOpen = ["running", "awaiting_answers"].includes(run.status);
  const isOfAccount = run.status === "converged" && !!run.account;
  const stands = isOfAccount && !run.withdrawn_by && !needsConfirming(run);
  return [
    isOpen && askingButton(say("console.cancel_the_run"), say("console.cancel_effect"), act("cancel")),
    run.resumable && askingButton(say("console.resume"), say("console.resume_effect"), act("resume")),
    isOfAccount &&
      !run.withdrawn_by &&
      askingButton(say("console.withdraw"), say("console.withdraw_effect"), act("withdraw")),
    isOfAccount &&
      (!run.asset_version || run.withdrawn_by) &&
      h(
        stands ? "button" : "button.primary",
        { onclick: () => confirmDialog(run, update) },
        say("console.confirm_and_promote"),
      ),
  ];
}

function exportDialog(run) {
  const name = `${run.filename.replace(/\.\w+$/, "")}-${say("console.tariff_file")}`;
  const choice = (value, label) =>
    h("label.choice", h("input", { type: "radio", name: "format", value, checked: value === "xlsx" }), label);
  dialog(
    say("console.export"),
    say("console.download"),
    async ({ format }) => save(await getFile(runPath(run.run_id, "export"), { format }), `${name}.${format}`),
    h("div.row", choice("xlsx", "Excel"), choice("csv", "CSV"), choice("json", "JSON")),
  );
}
