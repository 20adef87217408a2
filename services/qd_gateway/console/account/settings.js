// The figures that an account gives to charges which its sheets name without one, such as this month's fuel.
import { mayChange, post } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { moment, percentage, period, today } from "../core/format.js";
import { say } from "../core/language.js";
import { chargeName } from "../core/terms.js";
import { button, card, dialog, field, table } from "../core/widgets.js";

export function settingsCard(account, { charges, settings }) {
  if (!charges.length && !settings.length) return null;
  const chargeLine = (charge) =>
    h(
      "div.heading",
      h("strong", chargeName(charge.name)),
      mayChange() && button(say("account_page.set_figure"), () => settingDialog(account, charge)),
    );
  return card(
    say("account_page.settings"),
    h("p.muted", say("account_page.settings_hint")),
    charges.map(chargeLine),
    settings.length > 0 &&
      table([...settings].reverse(), [
        [say("account_page.charge"), (setting) => chargeName(setting.name)],
        [say("account_page.figure"), figureOf],
        [say("console.dates"), (setting) => period(setting.valid_from, setting.valid_to)],
        [say("account_page.by"), (setting) => `${setting.by} · ${moment(setting.at)}`, "optional"],
      ]),
  );
}

function figureOf({ figure, is_percentage: isPercentage }) {
  if (figure === null) return say("account_page.no_figure");
  return isPercentage ? percentage(figure) : figure;
}

function settingDialog(account, { name, kind }) {
  const set = ({ figure, valid_from, valid_to }) =>
    post(
      "accounts/settings",
      { name, figure: figure.trim() || null, valid_from, valid_to: valid_to || null },
      account,
    ).then(redraw);
  dialog(
    chargeName(name),
    say("console.save"),
    set,
    h(
      "div.fields",
      field(say("account_page.figure"), {
        name: "figure",
        placeholder: kind === "percentage" ? "14.5%" : "2.50",
        autocomplete: "off",
      }),
      field(say("console.first_day"), { name: "valid_from", type: "date", value: today(), required: true }),
      field(say("console.last_day"), { name: "valid_to", type: "date" }),
    ),
    h("p.hint", say("account_page.setting_hint")),
  );
}
