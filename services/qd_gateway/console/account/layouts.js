// The versions of what an account has learned about its sheets.
import { get, mayChange, post } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { say } from "../core/language.js";
import { evidenceName, runAddress } from "../core/runs.js";
import { optionName } from "../core/terms.js";
import { askingButton, badge, card, table } from "../core/widgets.js";
import { timelineToCome } from "./timeline.js";

// An answer of these kinds is about one clause or name among many, which its run's page shows.
const ITEMISED = ["small_print", "destination", "note"];

export function layoutsCard({ account, assets, current_version: current }) {
  const act = (verb, version) => () => post(`accounts/${verb}`, null, { ...account, version }).then(redraw);
  const actions = ({ version, revoked }) =>
    mayChange() &&
    !revoked &&
    h(
      "div.row.end",
      version !== current &&
        askingButton(
          say("account_page.use_this_version"),
          say("account_page.rollback_effect"),
          act("rollback", version),
        ),
      askingButton(
        say("account_page.revoke"),
        say("account_page.revoke_effect"),
        act("revoke", version),
        () => timelineToCome(get("accounts/preview/revoke", { ...account, version })),
      ),
    );
  const name = ({ run_id: id, version, revoked }) => [
    h("a", { href: runAddress(id) }, say("account_page.version_number", { version })),
    " ",
    revoked
      ? badge("quiet", say("account_page.revoked"))
      : version === current && badge("good", say("console.in_use")),
  ];
  return card(
    say("account_page.saved_layouts"),
    table([...assets].reverse(), [
      [say("account_page.version"), name],
      [
        say("console.confirmed"),
        ({ confirmation }) => `${confirmation.by} · ${evidenceName(confirmation.evidence)}`,
        "optional",
      ],
      [
        say("account_page.answers_and_rules_kept"),
        ({ lesson }) => keptIn(lesson).map((line) => h("div", line)),
      ],
      ["", actions],
    ]),
  );
}

function keptIn({ answers, edits }) {
  const lines = answers.map(({ kind, value }) => {
    const label = say(`states.kind_${kind}`);
    return ITEMISED.includes(kind) ? label : say("wording.labelled", { label, text: optionName(value) });
  });
  return [...new Set(lines), ...edits.map(({ text }) => text)];
}
