// General rules that a model proposed. One is accepted only after a replay has shown what it would change.
import { get, mayChange, post } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { moment } from "../core/format.js";
import { runLink } from "../core/runs.js";
import { askingButton, badge, callout, card, empty, fold, heading, list, pageLink } from "../core/widgets.js";
import { say } from "../core/language.js";
import { fieldChanges } from "./rounds.js";

export async function proposalsPage() {
  const proposals = (await get("rules")).reverse();
  return h(
    "div.page",
    heading(say("console.rule_proposals"), say("console.proposals_hint")),
    proposals.length ? proposals.map(proposalCard) : card(null, empty(say("console.no_proposals"))),
  );
}

function proposalCard(proposal) {
  const { text, status, run_id: id, proposed_at: at, replay, decisions } = proposal;
  const statuses = {
    proposed: ["warn", say("console.needs_a_decision")],
    accepted: ["good", say("console.in_use")],
    rejected: ["quiet", say("console.rejected")],
    withdrawn: ["quiet", say("console.withdrawn")],
  };
  const facts = [
    h("a", { href: pageLink("run", { id }) }, say("console.where_it_was_learned")),
    moment(at),
    decisions.at(-1)?.by,
  ];
  return card(
    null,
    h(
      "div.heading",
      h(
        "div.row",
        badge(...statuses[status]),
        h(
          "span.muted",
          facts.filter(Boolean).map((fact) => h("span.fact", fact)),
        ),
      ),
      mayChange() && h("div.row", actions(proposal)),
    ),
    h("p", text),
    replay && replayed(replay),
  );
}

function actions({ id, status, replay }) {
  const act = (verb) => () => post(`rules/${id}/${verb}`).then(redraw);
  if (status === "accepted")
    return askingButton(say("console.withdraw"), say("console.rule_withdraw_effect"), act("withdraw"));
  return [
    askingButton(say("console.replay"), say("console.replay_effect"), act("replay")),
    replay &&
      !replay.failure &&
      askingButton(say("console.accept"), say("console.rule_accept_effect"), act("accept")),
    status === "proposed" &&
      askingButton(say("console.reject"), say("console.rule_reject_effect"), act("reject")),
  ];
}

function replayed({ failure, sheets }) {
  if (failure) return callout("bad", failure);
  const differing = sheets.filter(({ changes, problems }) => changes.length || problems.length);
  return [
    callout(
      differing.length ? "warn" : "good",
      say("console.replayed", { count: sheets.length, differing: differing.length }),
    ),
    differing.map((sheet) =>
      fold(runLink(sheet), list(sheet.problems), sheet.changes.length > 0 && fieldChanges(sheet.changes)),
    ),
  ];
}
