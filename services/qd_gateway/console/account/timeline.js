// An account's timeline: a line for each stretch of days and for each sheet out of force, on one scale of days.
import { get, runPath } from "../core/api.js";
import { h, placed } from "../core/dom.js";
import { period, today } from "../core/format.js";
import { say } from "../core/language.js";
import { runLink } from "../core/runs.js";
import { awaited, badge, section } from "../core/widgets.js";

const DAY_MS = 86_400_000;
// The scale runs this share past the first and the last date, where the open ends are drawn.
const OPEN_END = 0.15;
const SHORTEST_SCALE_DAYS = 30;
const TONES = { in_force: "good", gap: "bad", changing: "warn", waiting: "warn" };

// The timeline that will follow an act on a run, if it has an account.
export const timelineAfter = (run, act, keys = []) =>
  run.account && timelineToCome(get(runPath(run.run_id, "preview", "timeline"), { act, keys }), run.run_id);

export const timelineToCome = (request, runId) =>
  section(
    say("account_page.timeline_after"),
    awaited(request.then((timeline) => timelineChart(timeline, { runId, isBrief: true }))),
  );

// `runId` is drawn bold. A brief chart leaves out the other sheets that are withdrawn or revised.
// `actionsOf` gives what can be done with a line.
export function timelineChart(timeline, { runId, isBrief, actionsOf } = {}) {
  const isWanted = (line) =>
    !isBrief || line.sheet?.run_id === runId || !["withdrawn", "revised"].includes(line.state);
  const lines = linesOf(timeline).filter(isWanted);
  const share = scaleOf([today(), ...lines.flatMap((line) => [line.first, line.last])].filter(Boolean));
  const draw = (line) => {
    const [from, to] = [line.first ? share(line.first) : 0, line.last ? share(line.last, 1) : 100];
    const tone = TONES[line.state] ?? "quiet";
    return h(
      `li.${line.state}`,
      { "aria-current": !!runId && line.sheet?.run_id === runId },
      h("span.days", period(line.first, line.last) || say("account_page.all_days")),
      h(
        "span.what",
        badge(tone, say(`account_page.timeline_state_${line.state}`)),
        line.sheet && runLink(line.sheet),
        actionsOf?.(line),
        line.remark && h("span.hint", line.remark),
      ),
      h(
        "span.track",
        placed(h(`span.stretch.${tone}`), { left: from, width: Math.max(to - from, 1) }, "%"),
        placed(
          h("span.today", { title: say("account_page.today", { day: today() }) }),
          { left: share(today()) },
          "%",
        ),
      ),
    );
  };
  return h(
    "div.stack",
    h("ol.timeline", lines.map(draw)),
    h("p.hint.today-key", say("account_page.today", { day: today() })),
  );
}

// By their first days. Days before the first tariff are no gap, unless there is no tariff at all.
function linesOf({ periods, sheets }) {
  const byId = new Map(sheets.map((sheet) => [sheet.run_id, sheet]));
  const stretches = periods
    .filter((one) => one.run_id || one.first_day || one.awaits_revision_of || periods.length === 1)
    .map(({ first_day: first, last_day: last, run_id: id, awaits_revision_of: changing, remark }) => {
      const state = id ? "in_force" : changing ? "changing" : "gap";
      return { first, last, state, remark, sheet: byId.get(id ?? changing) };
    });
  const others = sheets
    .filter((sheet) => sheet.state !== "in_force" && !stretches.some((line) => line.sheet === sheet))
    .map((sheet) => ({
      first: sheet.first_day ?? sheet.sent_at.slice(0, 10),
      last: sheet.last_day,
      state: sheet.state,
      sheet,
    }));
  return [...stretches, ...others].sort((one, other) => (one.first ?? "").localeCompare(other.first ?? ""));
}

// Gives a day's place on the scale, from 0 to 100. With `later`, that of so many days after it.
function scaleOf(days) {
  const times = days.map(Date.parse);
  const first = Math.min(...times);
  const length = Math.max(Math.max(...times) + DAY_MS - first, SHORTEST_SCALE_DAYS * DAY_MS);
  return (day, later = 0) =>
    (100 * ((Date.parse(day) + later * DAY_MS - first) / length + OPEN_END)) / (1 + 2 * OPEN_END);
}
