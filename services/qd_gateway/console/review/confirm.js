// The truth gate. It shows all that is being vouched for, and takes a person's word, a bill or a golden file.
import { timelineAfter } from "../account/timeline.js";
import { ColumnChoices } from "../bill/columns.js";
import { formOf, get, holder, post, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { period, violation } from "../core/format.js";
import { say } from "../core/language.js";
import { evidenceName, runLink, statusBadge } from "../core/runs.js";
import {
  awaited,
  callout,
  choice,
  dialog,
  dropZone,
  facts,
  fold,
  list,
  section,
  tick,
} from "../core/widgets.js";
import { isCorrection, isSmallPrint } from "./changing.js";
import { answerText, grounds } from "./grounds.js";
import { isOpen } from "./notices.js";

export function confirmDialog(session) {
  const { run } = session;
  const columns = new ColumnChoices();
  const [proof, findings] = [h("div.stack"), h("div")];
  const proofs = {
    person: () => h("p", say("run_page.you_confirm", { name: holder.name })),
    bill: () => columns.element,
    golden: () => dropZone("golden", say("run_page.drop_golden")),
  };
  const evidenceChoice = (value) =>
    choice(evidenceName(value), {
      name: "evidence",
      value,
      checked: value === "person",
      onchange: () => fill(proof, proofs[value]()),
    });

  async function promote({ evidence, ...given }, data) {
    fill(findings);
    const decision = { leave_out: data.getAll("leave_out"), version: run.version };
    const fields = columns.split(given);
    // Checking the bill first is what raises any question about its columns.
    if (evidence === "bill") await columns.asking(post(runPath(run.run_id, "check-bill"), formOf(fields)));
    const promotion = await (evidence === "person"
      ? post(runPath(run.run_id, "promote"), decision)
      : post(runPath(run.run_id, "promote", evidence), formOf({ ...fields, ...decision })));
    await session.refresh();
    if (promotion.promoted) return;
    fill(findings, gateFindings(promotion.report));
    throw new Error(say("run_page.not_promoted", { reason: promotion.report.reason }));
  }

  const cautions = [
    ...new Set(run.holds),
    !run.holds.length && run.diff?.needs_review && say("run_page.unusual_changes"),
    run.notices.some(isOpen) && say("run_page.notice_undecided"),
    run.warnings.length > 0 &&
      fold(say("run_page.warnings", { count: run.warnings.length }), list(run.warnings.map(violation))),
  ].filter(Boolean);
  dialog(
    say("run_page.confirm_and_promote"),
    say("run_page.confirm"),
    promote,
    cautions.length > 0 && callout("warn", list(cautions)),
    timelineAfter(run, "confirm"),
    section(
      say("run_page.confirmed_with_it"),
      laterSheets(run.later.filter((one) => run.confirms_too.includes(one.run_id))),
    ),
    section(
      say("run_page.answers"),
      list(run.answers.filter((given) => !isSmallPrint(given) && !isCorrection(given)).map(answerText)),
    ),
    grounds(run),
    h("h3", say("run_page.evidence")),
    h("div.row", Object.keys(proofs).map(evidenceChoice)),
    fill(proof, proofs.person()),
    findings,
    awaited(leavingOut(run)),
  );
}

export const laterSheets = (runs) =>
  list(runs.map((one) => facts(runLink(one), period(one.effective, one.ends), statusBadge(one))));

// The answers and a model's rules, any of which may hold for this sheet alone.
async function leavingOut(run) {
  const { rounds } = run.model_calls ? await get(runPath(run.run_id, "review")) : { rounds: [] };
  const edits = rounds
    .flatMap((round) => round.turns)
    .flatMap((turn) => turn.edits)
    .filter((edit) => edit.kind !== "scratch");
  const own = run.answers.filter((given) => !given.given_in);
  const kept = [...own.map(({ key, about }) => [key, about]), ...edits.map(({ id, text }) => [id, text])];
  return (
    kept.length > 0 &&
    fold(
      say("run_page.leave_out"),
      kept.map(([value, text]) => tick(text, { name: "leave_out", value })),
    )
  );
}

export const gateFindings = ({ differences, untested }) => [
  differences.length > 0 && fold(say("run_page.differences"), list(differences)),
  untested.length > 0 && fold(say("run_page.untested"), list(untested)),
];
