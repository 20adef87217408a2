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
    h("div", { oninput: show }, searchField(say("account_page.search_accounts"))),
  );

  function show() {
    const words = search.querySelector("input").value.toLowerCase().split(/\s+/);
    const fitting = histories.filter(({ account }) =>
      words.every((word) => accountName(account).toLowerCase().includes(word)),
    );
    const nothing = histories.length ? say("console.nothing_found") : say("account_page.no_accounts");
    fill(found, fitting.length ? accountTable(fitting) : empty(nothing));
  }

  show();
  return h("div.page", heading(say("console.accounts"), null, search), card(null, found));
}

const accountTable = (histories) =>
  table(histories, [
    [
      say("account_page.account_ids"),
      ({ account }) => h("a", { href: pageLink("account", account) }, accountName(account)),
    ],
    [
      say("console.saved_layout"),
      ({ current_version: version }) =>
        version
          ? say("account_page.version_number", { version })
          : badge("quiet", say("account_page.revoked")),
    ],
    [
      say("account_page.last_change"),
      ({ changes }) => `${actionName(changes.at(-1))} · ${changes.at(-1).by}`,
    ],
    [say("account_page.when"), ({ changes }) => moment(changes.at(-1).at), "tight.optional"],
  ]);

const actionName = ({ action, version }) =>
  ({
    promoted: say("account_page.promoted_version", { version }),
    rolled_back: say("account_page.went_back", { version }),
    revoked: say("account_page.revoked_version", { version }),
  })[action];
