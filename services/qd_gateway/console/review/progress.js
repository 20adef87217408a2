// A run's events as a trail of short steps.
import { h } from "../core/dom.js";
import { authorName, verdictOf } from "../core/runs.js";
import { say } from "../core/language.js";

// Each gives a tone and a few words. An event that is not here, or gives nothing, is not shown.
const STEPS = {
  submitted: () => ["good", say("run_page.received")],
  extracted: ({ author }, round) => [
    "good",
    `${say("console.round", { number: round })} · ${authorName(author)}`,
  ],
  reflected: ({ violations }) =>
    violations.some((found) => !found.warning) && ["warn", say("run_page.a_rule_is_broken")],
  judged: ({ verdict }) => verdict !== "await_human_input" && verdictOf(verdict),
  questions_asked: ({ questions }) => ["warn", say("run_page.questions_asked", { count: questions.length })],
  answered: () => ["good", say("run_page.answered")],
  marked: () => ["good", say("run_page.marked")],
  changed: () => ["good", say("run_page.changed")],
  revised: () => ["quiet", say("console.revised")],
  audited: ({ verdict }) => verdictOf(verdict),
  converged: ({ reused }) => ["good", reused ? say("console.reused") : say("console.converged")],
  not_converged: () => ["bad", say("console.not_converged")],
  resumed: () => ["good", say("run_page.resumed")],
  notice_decided: ({ state }) => [
    "good",
    state === "accepted" ? say("run_page.notice_accepted") : say("run_page.notice_dismissed"),
  ],
  promoted: ({ by }) => ["good", say("run_page.confirmed_by", { name: by })],
  gate_failed: () => ["bad", say("run_page.evidence_disagreed")],
  withdrawn: ({ by }) => ["bad", say("run_page.withdrawn_by", { name: by })],
};

export function addStep(trail, { type, data, round }) {
  // Each mark has the sheet read anew, and the steps before it no longer matter.
  if (type === "marked") trail.replaceChildren();
  const [tone, text] = STEPS[type]?.(data, round) || [];
  // An answer has the sheet read again, within the same round.
  if (!text || (type === "extracted" && [...trail.children].some((step) => step.textContent === text)))
    return;
  trail.append(h(`li.${tone}`, text));
  trail.scrollLeft = trail.scrollWidth;
}
