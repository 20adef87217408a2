// Who did what, latest first.
import { h } from "../core/dom.js";
import { moment } from "../core/format.js";
import { say } from "../core/language.js";
import { runAddress } from "../core/runs.js";
import { table } from "../core/widgets.js";

export const logTable = (deeds) =>
  table([...deeds].reverse(), [
    [say("account_page.when"), (deed) => h("a", { href: runAddress(deed.run_id) }, moment(deed.at)), "tight"],
    [say("account_page.by"), (deed) => deed.by || "–"],
    [say("account_page.what"), (deed) => deed.text],
  ]);
