// What a run's state and its steps are called, and a list of runs.
import { say } from "./language.js";
import { h } from "./dom.js";
import { accountName, moment } from "./format.js";
import { badge, pageLink, table } from "./widgets.js";

// Its tariff is trusted: a person confirmed it, or it was reused with nothing to look at.
export const stands = (run) =>
  run.status === "converged" &&
  !run.withdrawn_by &&
  (!!run.asset_version || (run.reused && !run.holds.length));

export function statusBadge(run) {
  if (run.status === "running") return badge("busy", say("console.reading"));
  if (run.revised_in) return badge("quiet", say("console.revised"));
  if (run.status === "awaiting_answers") return badge("warn", say("console.needs_answers"));
  if (run.status === "not_converged")
    return badge(run.needs.length ? "bad" : "quiet", say("console.not_converged"));
  if (run.withdrawn_by) return badge("quiet", say("console.withdrawn"));
  if (run.asset_version) return badge("good", say("console.confirmed"));
  if (run.account && !stands(run))
    return badge("warn", run.reused ? say("console.reused_needs_a_look") : say("console.needs_confirming"));
  return badge("good", run.reused ? say("console.reused") : say("console.converged"));
}

const needBadges = (run) =>
  run.needs.map((need) =>
    badge(run.status === "not_converged" ? "bad" : "warn", say(`console.need_${need}`)),
  );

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

export const evidenceName = (evidence) => say(`console.evidence_by_${evidence}`);
export const runAddress = (id) => pageLink("run", { id });
export const runLink = (run) => h("a", { href: runAddress(run.run_id) }, run.filename);

export const runTable = (runs, { withAccount = true, withNeeds = false } = {}) =>
  table(runs, [
    [say("console.sheet"), (run) => [runLink(run), run.worksheet && h("div.hint", run.worksheet)]],
    ...(withAccount
      ? [[say("console.account"), (run) => (run.account ? accountName(run.account) : "–")]]
      : []),
    withNeeds
      ? [say("console.to_do"), (run) => h("div.row", needBadges(run))]
      : [say("console.status"), statusBadge],
    [say("console.effective"), (run) => run.effective ?? "–", "tight.optional"],
    [say("console.submitted"), (run) => moment(run.submitted_at), "tight.optional"],
  ]);
