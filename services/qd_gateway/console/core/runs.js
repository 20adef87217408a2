// What a run's state and its steps are called, and a list of runs.
import { say } from "./language.js";
import { h } from "./dom.js";
import { accountName, moment } from "./format.js";
import { badge, pageLink, table } from "./widgets.js";

export const needsConfirming = (run) =>
  run.status === "converged" && !!run.account && !run.asset_version && (!run.reused || run.holds.length > 0);

export function statusBadge(run) {
  if (run.status === "running") return badge("busy", say("console.reading"));
  if (run.status === "awaiting_answers") return badge("warn", say("console.needs_answers"));
  if (run.status === "not_converged") return badge("bad", say("console.not_converged"));
  if (run.withdrawn_by) return badge("quiet", say("console.withdrawn"));
  if (run.asset_version) return badge("good", say("console.confirmed"));
  if (needsConfirming(run))
    return badge("warn", run.reused ? say("console.reused_needs_a_look") : say("console.needs_confirming"));
  return badge("good", run.reused ? say("console.reused") : say("console.converged"));
}

export const verdictOf = (verdict) =>
  ({
    ok: ["good", say("console.passed")],
    retry: ["warn", say("console.try_again")],
    await_human_input: ["warn", say("console.ask_a_person")],
    agrees: ["good", say("console.audit_agrees")],
    dissents: ["bad", say("console.audit_dissents")],
  })[verdict];

export const authorName = (author) =>
  ({
    reader: say("console.built_in_reader"),
    reuse: say("console.saved_layout"),
    model: say("console.model"),
    person: say("console.given_recipe"),
    auditor: say("console.audit"),
  })[author];

export const evidenceName = (evidence) =>
  ({
    person: say("console.checked_by_eye"),
    golden: say("console.golden_file"),
    bill: say("console.courier_bill"),
  })[evidence];

export const runLink = (run) => h("a", { href: pageLink("run", { id: run.run_id }) }, run.filename);

export const runTable = (runs, { withAccount = true } = {}) =>
  table(runs, [
    [say("console.sheet"), runLink],
    ...(withAccount
      ? [[say("console.account"), (run) => (run.account ? accountName(run.account) : "–")]]
      : []),
    [say("console.status"), statusBadge],
    [say("console.effective"), (run) => run.effective ?? "–", "tight"],
    [say("console.submitted"), (run) => moment(run.submitted_at), "tight"],
  ]);
