// The truth gate: a person's word, a bill or a golden file.
import { ColumnChoices } from "../bill/columns.js";
import { formOf, holder, post, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { accountName } from "../core/format.js";
import { evidenceName } from "../core/runs.js";
import { callout, dialog, dropZone, field, fold, list } from "../core/widgets.js";
import { say } from "../core/language.js";
import { isOpen } from "./notices.js";

export function confirmDialog(run, update) {
  const columns = new ColumnChoices();
  const [proof, findings] = [h("div.stack"), h("div")];
  const proofs = {
    person: () => h("p", say("console.you_confirm", { name: holder.name })),
    bill: () => columns.element,
    golden: () => dropZone("golden", say("console.drop_golden")),
  };
  function choice(value) {
    const onchange = () => fill(proof, proofs[value]());
    const input = h("input", {
      type: "radio",
      name: "evidence",
      value,
      checked: value === "person",
      onchange,
    });
    return h("label.choice", input, evidenceName(value));
  }

  async function promote({ evidence, leave_out: leftOut, ...given }) {
    fill(findings);
    const leave_out = leftOut.split(/[\s,，]+/).filter(Boolean);
    const fields = columns.split(given);
    // Checking the bill first is what raises any question about its columns.
    if (evidence === "bill") await columns.asking(post(runPath(run.run_id, "check-bill"), formOf(fields)));
    const promotion = await (evidence === "person"
      ? post(runPath(run.run_id, "promote"), { leave_out })
      : post(runPath(run.run_id, "promote", evidence), formOf({ ...fields, leave_out })));
    await update();
    if (promotion.promoted) return;
    fill(findings, gateFindings(promotion.report));
    throw new Error(say("console.not_promoted", { reason: promotion.report.reason }));
  }

  dialog(
    say("console.confirm_and_promote"),
    say("console.confirm"),
    promote,
    h("p.muted", say("console.becomes", { account: accountName(run.account), day: run.effective })),
    run.diff?.needs_review && callout("warn", say("console.unusual_changes")),
    run.notices.some(isOpen) && callout("warn", say("console.notice_undecided")),
    h("div.row", Object.keys(proofs).map(choice)),
    fill(proof, proofs.person()),
    findings,
    fold(say("console.more_options"), field(say("console.leave_out"), { name: "leave_out" })),
  );
}

export const gateFindings = ({ differences, untested }) => [
  differences.length > 0 && fold(say("console.differences"), list(differences)),
  untested.length > 0 && fold(say("console.untested"), list(untested)),
];
