// The pictures on the worksheet, what was read from each, and a person's decision on it.
import { getFile, mayChange, post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { period, places, signed } from "../core/format.js";
import { badge, callout, field, fold, form, table } from "../core/widgets.js";
import { say } from "../core/language.js";

export const isOpen = (notice) => ["unread", "pending"].includes(notice.state);

const stateOf = ({ state }) =>
  ({
    unread: ["warn", say("console.unread")],
    pending: ["warn", say("console.needs_a_decision")],
    accepted: ["good", say("console.notice_accepted")],
    dismissed: ["quiet", say("console.notice_dismissed")],
    no_change: ["quiet", say("console.changes_no_price")],
  })[state];

export const noticesPanel = (run, update) =>
  h(
    "div.stack",
    h("p.muted", say("console.notice_hint")),
    run.notices.map((notice) =>
      h(
        "div.question",
        h(
          "div.row",
          badge(...stateOf(notice)),
          h("span.muted", [notice.anchor, notice.decided_by].filter(Boolean).join(" · ")),
        ),
        picture(run, notice),
        isOpen(notice) && notice.hint && callout("quiet", notice.hint),
        notice.adjustments.length > 0 && adjustments(notice.adjustments),
        notice.text && fold(say("console.notice_text"), h("pre", notice.text)),
        mayChange() &&
          (isOpen(notice)
            ? decision(run, notice, update)
            : fold(say("console.decide_again"), decision(run, notice, update))),
      ),
    ),
  );

function picture(run, notice) {
  const image = h("img.notice", {
    alt: say("console.the_notice_picture"),
    onclick: () => image.classList.toggle("whole"),
  });
  const shown = (blob) => (image.src = URL.createObjectURL(blob));
  image.onload = () => URL.revokeObjectURL(image.src);
  image.onerror = () => image.replaceWith(callout("quiet", say("console.picture_not_shown")));
  getFile(runPath(run.run_id, "notices", notice.id, "picture")).then(shown, image.onerror);
  return image;
}

const adjustments = (proposed) =>
  table(proposed, [
    [say("console.destination"), (one) => places(one.places)],
    [say("console.dates"), (one) => period(one.valid_from, one.valid_to) || "–"],
    [say("console.per_parcel"), (one) => (one.per_parcel ? signed(one.per_parcel) : "–"), "number"],
    [say("console.per_kg"), (one) => (one.per_kg ? signed(one.per_kg) : "–"), "number"],
  ]);

function decision(run, notice, update) {
  const decide = async ({ choice, restated }) =>
    update(await post(runPath(run.run_id, "notices", notice.id), { accept: choice === "accept", restated }));
  const example = say("console.notice_example");
  const restating = fold(
    say("console.unread_or_misread"),
    field(say("console.write_what_it_says"), { name: "restated", placeholder: example, autocomplete: "off" }),
  );
  restating.open = notice.adjustments.length === 0;
  return form(
    decide,
    restating,
    h(
      "div.row",
      h("button.primary", { name: "choice", value: "accept" }, say("console.accept_as_a_fee")),
      h("button", { name: "choice", value: "dismiss" }, say("console.dismiss")),
    ),
  );
}
