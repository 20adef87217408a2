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
    unread: ["warn", say("run_page.unread")],
    pending: ["warn", say("console.needs_a_decision")],
    accepted: ["good", say("run_page.notice_accepted")],
    dismissed: ["quiet", say("run_page.notice_dismissed")],
    no_change: ["quiet", say("run_page.changes_no_price")],
  })[state];

export const noticesPanel = (run, session) =>
  h(
    "div.stack",
    h("p.muted", say("run_page.notice_hint")),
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
    notice.text && fold(say("run_page.notice_text"), h("pre", notice.text)),
    decision && (isOpen(notice) ? decision : fold(say("run_page.decide_again"), decision)),
  );
}

async function picture(run, notice) {
  try {
    const blob = await getFile(runPath(run.run_id, "notices", notice.id, "picture"));
    const image = await imageOf(blob, say("run_page.the_notice_picture"));
    image.classList.add("notice");
    image.onclick = () => image.classList.toggle("whole");
    return image;
  } catch {
    return !run.carried_notices.includes(notice.id) && callout("quiet", say("run_page.picture_not_shown"));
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
    [say("run_page.destination"), (one) => places(one.places, { isEverywhere: proposed.length === 1 })],
    [say("console.dates"), (one) => period(one.valid_from, one.valid_to) || "–"],
    ...amounts.map(([name, write]) => [
      say(`run_page.adjustment_${name}`),
      (one) => (one[name] === null ? "–" : write(one[name])),
      "number",
    ]),
  ]);
}

function decisionForm(session, notice) {
  const isCarried = session.run.carried_notices.includes(notice.id);
  const labels = {
    accept: isCarried ? say("run_page.keep_fee") : say("run_page.accept_as_a_fee"),
    dismiss: isCarried ? say("run_page.end_fee") : say("run_page.dismiss"),
  };

  // Nothing is sent until she has seen what was understood, and the timeline that follows.
  async function preview({ choice, restated: typed }) {
    const { run } = session;
    const accept = choice === "accept";
    const restated = accept ? typed.trim() : "";
    const understood = restated
      ? await post(runPath(run.run_id, "preview", "notice"), { restated })
      : notice.adjustments;
    if (accept && !understood.length) throw new Error(say("run_page.write_notice_first"));
    dialog(
      labels[choice],
      labels[choice],
      () => session.decide(`notices/${notice.id}`, { accept, restated }, run),
      accept
        ? section(say("run_page.understood"), adjustments(understood))
        : h("p", say("run_page.dismiss_effect")),
      timelineAfter(run, "decide_notice", [notice.id]),
    );
  }

  const words = field(say("run_page.write_what_it_says"), {
    name: "restated",
    placeholder: say("run_page.notice_example"),
    autocomplete: "off",
  });
  const restating = fold(
    say("run_page.unread_or_misread"),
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
