// The accounts that have a confirmed tariff.
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { accountName, moment } from "../core/format.js";
import { say } from "../core/language.js";
import { remembering } from "../core/memory.js";
import { badge, card, empty, heading, pageLink, searchField, table } from "../core/widgets.js";

export async function accountsPage() {
  const histories = await get("accounts");
  const found = h("div");
  const search = remembering(
    "account search",
    h("div", { oninput: show }, searchField(say("console.search_accounts"))),
  );

  function show() {
    const words = search.querySelector("input").value.toLowerCase().split(/\s+/);
    const fitting = histories.filter(({ account }) =>
      words.every((word) => accountName(account).toLowerCase().includes(word)),
    );
    const nothing = histories.length ? say("console.nothing_found") : say("console.no_accounts");
    fill(found, fitting.length ? accountTable(fitting) : empty(nothing));
  }

  show();
  return h("div.page", heading(say("console.accounts"), null, search), card(null, found));
}

const accountTable = (histories) =>
  table(histories, [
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
    [say("console.when"), ({ changes }) => moment(changes.at(-1).at), "tight.optional"],
  ]);

const actionName = ({ action, version }) =>
  ({
    promoted: say("console.promoted_version", { version }),
    rolled_back: say("console.went_back", { version }),
    revoked: say("console.revoked_version", { version }),
  })[action];
