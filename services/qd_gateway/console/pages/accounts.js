// The accounts that have been promoted, and one account's history.
import { get, mayChange, post } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { accountName, moment } from "../core/format.js";
import { evidenceName, runLink, runTable } from "../core/runs.js";
import { askingButton, badge, card, empty, heading, pageLink, table } from "../core/widgets.js";
import { say } from "../core/language.js";

const MOST_RUNS = 100;

export async function accountsPage() {
  const histories = await get("accounts");
  const columns = [
    [
      say("console.account_ids"),
      ({ account }) => h("a", { href: pageLink("account", account) }, accountName(account)),
    ],
    [
      say("console.saved_layout"),
      ({ current_version: version }) =>
        version ? say("console.version_number", { version }) : badge("quiet", say("console.revoked")),
    ],
    [say("console.last_change"), ({ changes }) => `${actionName(changes.at(-1))} · ${changes.at(-1).by}`],
    [say("console.when"), ({ changes }) => moment(changes.at(-1).at), "tight"],
  ];
  return h(
    "div.page",
    heading(say("console.accounts")),
    card(null, histories.length ? table(histories, columns) : empty(say("console.no_accounts"))),
  );
}

export async function accountPage(account) {
  const unlessMissing = (error) => (error.status === 404 ? null : Promise.reject(error));
  const [runs, history, current] = await Promise.all([
    get("runs", { ...account, limit: MOST_RUNS }),
    get("accounts/history", account).catch(unlessMissing),
    get("accounts/current", account).catch(unlessMissing),
  ]);
  return h(
    "div.page",
    heading(
      accountName(account),
      current
        ? [
            say("console.in_force_today"),
            " ",
            runLink(current),
            ` · ${say("console.effective_on", { day: current.effective })}`,
          ]
        : say("console.none_in_force"),
      history && h("a.button", { href: pageLink("bill", account) }, say("console.check_a_bill")),
    ),
    card(
      say("console.quotes"),
      runs.length ? runTable(runs, { withAccount: false }) : empty(say("console.no_runs")),
    ),
    history && card(say("console.saved_layouts"), versions(history)),
    history &&
      card(
        say("console.history"),
        table([...history.changes].reverse(), [
          [say("console.change"), actionName],
          [say("console.by"), (change) => change.by],
          [say("console.when"), (change) => moment(change.at), "tight"],
        ]),
      ),
  );
}

const actionName = ({ action, version }) =>
  ({
    promoted: say("console.promoted_version", { version }),
    rolled_back: say("console.went_back", { version }),
    revoked: say("console.revoked_version", { version }),
  })[action];

function versions({ account, assets, current_version: current }) {
  const act = (verb, version) => () => post(`accounts/${verb}`, null, { ...account, version }).then(redraw);
  const actions = ({ version, revoked }) =>
    mayChange() &&
    !revoked &&
    h(
      "div.row.end",
      version !== current &&
        askingButton(
          say("console.use_this_version"),
          say("console.rollback_effect"),
          act("rollback", version),
        ),
      askingButton(say("console.revoke"), say("console.revoke_effect"), act("revoke", version)),
    );
  const state = ({ version, revoked }) =>
    revoked
      ? badge("quiet", say("console.revoked"))
      : version === current && badge("good", say("console.in_use"));
  const kept = ({ lesson }) => [
    ...lesson.answers.map(({ topic, value }) => `${topic} → ${value}`),
    ...lesson.edits.map(({ text }) => text),
  ];
  return table([...assets].reverse(), [
    [
      say("console.version"),
      (asset) => [
        h(
          "a",
          { href: pageLink("run", { id: asset.run_id }) },
          say("console.version_number", { version: asset.version }),
        ),
        " ",
        state(asset),
      ],
    ],
    [
      say("console.confirmed"),
      ({ confirmation }) => `${confirmation.by} · ${evidenceName(confirmation.evidence)}`,
    ],
    [say("console.answers_and_rules_kept"), (asset) => kept(asset).map((line) => h("div", line))],
    ["", actions],
  ]);
}
