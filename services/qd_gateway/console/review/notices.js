// The pictures on the worksheet, what was read from each, and a person's decision on it.
import { timelineAfter } from "../account/timeline.js";
import { getFile, mayChange, post, runPath } from "../core/api.js";
import { h, imageOf } from "../core/dom.js";
import { money, percentage, period, places, signed } from "../core/format.js";
import { say } from "../core/language.js";
import { remembering } from "../core/memory.js";
import {
  awaited,
  badge,
  callout,
  dialog,
  facts,
  field,
  fold,
  form,
  section,
  table,
} from "../core/widgets.js";

export const isOpen = (notice) => ["unread", "pending"].includes(notice.state);

const stateOf = ({ state }) =>
  ({
    unread: ["warn", say("console.unread")],
    pending: ["warn", say("console.needs_a_decision")],
    accepted: ["good", say("console.notice_accepted")],
    dismissed: ["quiet", say("console.notice_dismissed")],
    no_change: ["quiet", say("console.changes_no_price")],
  })[state];

export const noticesPanel = (run, session) =>
  h(
    "div.stack",
    h("p.muted", say("console.notice_hint")),
    run.notices.map((notice) => noticeCard(session, notice)),
  );

function noticeCard(session, notice) {
  const { run } = session;
  const decision = mayChange() && !run.revised_in && decisionForm(session, notice);
  return h(
    "div.question",
    h(
      "div.row",
      badge(...stateOf(notice)),
      h("span.muted", facts(notice.id, notice.anchor, notice.decided_by)),
    ),
    awaited(picture(run, notice)),
    isOpen(notice) && notice.hint && callout("quiet", notice.hint),
    notice.adjustments.length > 0 && adjustments(notice.adjustments),
    notice.text && fold(say("console.notice_text"), h("pre", notice.text)),
    decision && (isOpen(notice) ? decision : fold(say("console.decide_again"), decision)),
  );
}

async function picture(run, notice) {
  try {
    const blob = await getFile(runPath(run.run_id, "notices", notice.id, "picture"));
    const image = await imageOf(blob, say("console.the_notice_picture"));
    image.classList.add("notice");
    image.onclick = () => image.classList.toggle("whole");
    return image;
  } catch {
    return !run.carried_notices.includes(notice.id) && callout("quiet", say("console.picture_not_shown"));
  }
}

// Each kind of amount that an adjustment may have, and how it is written.
const AMOUNTS = {
  per_parcel: signed,
  per_kg: signed,
  percentage: (fraction) => (fraction > 0 ? "+" : "") + percentage(fraction),
  per_further_kg: signed,
  further_rate: money,
};

function adjustments(proposed) {
  const amounts = Object.entries(AMOUNTS).filter(([name]) => proposed.some((one) => one[name] !== null));
  return table(proposed, [
    [say("console.destination"), (one) => places(one.places, { isEverywhere: proposed.length === 1 })],
    [say("console.dates"), (one) => period(one.valid_from, one.valid_to) || "–"],
    ...amounts.map(([name, write]) => [
      say(`console.adjustment_${name}`),
      (one) => (one[name] === null ? "–" : write(one[name])),
      "number",
    ]),
  ]);
}

function decisionForm(session, notice) {
  const isCarried = session.run.carried_notices.includes(notice.id);
  const labels = {
    accept: isCarried ? say("console.keep_fee") : say("console.accept_as_a_fee"),
    dismiss: isCarried ? say("console.end_fee") : say("console.dismiss"),
  };

  // Nothing is sent until she has seen what was understood, and the timeline that follows.
  async function preview({ choice, restated: typed }) {
    const { run } = session;
    const accept = choice === "accept";
    const restated = accept ? typed.trim() : "";
    const understood = restated
      ? await post(runPath(run.run_id, "preview", "notice"), { restated })
      : notice.adjustments;
    if (accept && !understood.length) throw new Error(say("console.write_notice_first"));
    dialog(
      labels[choice],
      labels[choice],
      () => session.decide(`notices/${notice.id}`, { accept, restated }, run),
      accept
        ? section(say("console.understood"), adjustments(understood))
        : h("p", say("console.dismiss_effect")),
      timelineAfter(run, "decide_notice", [notice.id]),
    );
  }

  const words = field(say("console.write_what_it_says"), {
    name: "restated",
    placeholder: say("console.notice_example"),
    autocomplete: "off",
  });
  const restating = fold(
    say("console.unread_or_misread"),
    remembering(`notice ${session.run.run_id} ${notice.id}`, words),
  );
  restating.open = !notice.adjustments.length || !!words.control.value;
  return form(
    preview,
    restating,
    h(
      "div.row",
      h("button.primary", { name: "choice", value: "accept" }, labels.accept),
      h("button", { name: "choice", value: "dismiss" }, labels.dismiss),
    ),
  );
}
