// All that a tariff rests on besides the sheet's own words, and who changed what.
import { logTable } from "../account/log.js";
import { get, mayChange, runPath } from "../core/api.js";
import { groupBy, h } from "../core/dom.js";
import { period } from "../core/format.js";
import { say } from "../core/language.js";
import { runAddress } from "../core/runs.js";
import { awaited, button, callout, cellLinks, facts, list, section } from "../core/widgets.js";
import { cellsIn, onWorksheet } from "../sheet/addresses.js";
import { answerDialog, datesDialog, isSmallPrint } from "./changing.js";

export function groundsPanel(run, session) {
  const isChangeable = mayChange() && !run.revised_in;
  const line = (content, change) =>
    h("div.given", h("div", content), isChangeable && button(say("run_page.change_it"), change));
  const answers = answerLines(run.answers).map((given) =>
    line(answerText(given), () => answerDialog(session, given)),
  );
  return h(
    "div.stack",
    run.effective &&
      section(
        say("console.dates"),
        line(period(run.effective, run.ends), () => datesDialog(session)),
      ),
    section(say("run_page.answers"), answers.length > 0 && answers),
    grounds(run),
    section(say("console.history"), awaited(get(runPath(run.run_id, "log")).then(logTable))),
  );
}

// The clauses that were answered together are changed together, so they share a line.
function answerLines(answers) {
  const together = groupBy(answers, (given) =>
    isSmallPrint(given) ? [given.given_in, given.key_there ?? given.key] : given.key,
  );
  return together.map((same) => {
    const keys = same.map(({ key }) => key);
    return isSmallPrint(same[0])
      ? { ...same[0], keys, about: say("run_page.small_print_answers"), meaning: "" }
      : { ...same[0], keys };
  });
}

export const answerText = (given) => [
  h("div.muted", given.about),
  facts(
    given.meaning && h("strong", given.meaning),
    given.by,
    given.given_in && h("a", { href: runAddress(given.given_in) }, say("run_page.given_earlier")),
  ),
];

// What was recognised, assumed, waved through, restated, corrected, marked, overruled or not priced.
export function grounds(run) {
  const clauses = (outcome) =>
    list(
      run.clauses
        .filter((one) => one.outcome === outcome)
        .map(({ cell, text }) => [cellLinks(cellsIn(cell)), text]),
    );
  const correction = ({ cell, was, text, by }) => [
    cellLinks(cellsIn(cell)),
    facts([[h("s", was), " → ", text]], by),
  ];
  const mark = ({ worksheet, area, role, says }) =>
    facts(onWorksheet(worksheet, area), say(`run_page.role_name_${role}`), says);
  const listedAbove = new Set(run.clauses.map(({ text }) => text));
  const unpriced = (run.tariff?.notes ?? []).filter((note) => note.not_priced && !listedAbove.has(note.text));
  return [
    run.from_picture && callout("warn", say("run_page.from_picture")),
    section(say("run_page.assumed"), list(run.assumptions.map(({ text }) => text))),
    section(say("run_page.waved_through"), clauses("waved")),
    section(say("run_page.found_harmless"), clauses("harmless")),
    section(say("run_page.restated"), clauses("restated")),
    section(say("run_page.corrected"), list(run.corrections.map(correction))),
    section(say("run_page.marked"), list(run.marks.map(mark))),
    section(
      say("run_page.overruled"),
      list(run.overruled.map(({ cells, text }) => [cellLinks(cells, 3), text])),
    ),
    section(
      say("run_page.unpriced_charges"),
      list(unpriced.map(({ cell, text }) => [cellLinks([cell]), text])),
    ),
  ];
}
