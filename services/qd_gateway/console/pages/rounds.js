// The forensic view: what each round was told, what it changed, and what was said of it.
import { get, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, duration, place, violation } from "../core/format.js";
import { authorName, runLink, verdictOf } from "../core/runs.js";
import { badge, card, empty, fold, heading, list, section, table } from "../core/widgets.js";
import { listed, say } from "../core/language.js";
import { fieldName, optionName } from "../core/terms.js";

const MOST_CHANGES = 300;

export async function roundsPage({ id }) {
  const { run, usage, rounds } = await get(runPath(id, "review"));
  const recipe = await get(runPath(id, "recipe")).catch(() => null);
  return h(
    "div.page",
    heading(
      say("run_page.rounds"),
      [runLink(run), ...costs(run.elapsed_ms, usage)].map((fact) => h("span.fact", fact)),
    ),
    rounds.length ? rounds.map(roundCard) : card(null, empty(say("run_page.no_rounds"))),
    recipe && card(null, fold(say("run_page.recipe"), h("pre", JSON.stringify(recipe, null, 2)))),
  );
}

const costs = (
  ms,
  { calls, input_tokens: sent, output_tokens: received, cost_usd: usd, unpriced_calls: unpriced },
) => [
  duration(ms),
  say("run_page.model_calls", { count: calls }),
  ...(calls ? [say("run_page.tokens", { count: count(sent + received) })] : []),
  ...(calls > unpriced ? [`$${usd}`] : []),
];

function roundCard(round) {
  const answers = round.human_answers.map(({ question, answer, by }) => [
    question.items.length ? listed(question.items.map((item) => item.text)) : question.text,
    " ",
    h(
      "strong",
      question.kind === "small_print" ? say("run_page.answered") : answer.replace(/\w+$/gm, optionName),
    ),
    by && h("span.muted", ` · ${by}`),
  ]);
  const faults = [...round.problems, ...round.violations.map(violation)];
  return card(
    null,
    h(
      "div.heading",
      h(
        "h2",
        `${say("console.round", { number: round.number })} · ${authorName(round.source)}`,
        round.verdict && badge(...verdictOf(round.verdict)),
      ),
      h("span.muted", costs(round.elapsed_ms, round.usage).join(" · ")),
    ),
    section(say("run_page.verdicts"), list(round.turns.map(turn))),
    section(say("run_page.answers"), list(answers)),
    section(say("run_page.faults"), list(faults)),
    section(say("run_page.checks"), list(round.findings.map(finding))),
    section(
      say("run_page.round_changes"),
      round.field_changes.length > 0 && fieldChanges(round.field_changes),
    ),
    section(say("run_page.change_to_the_prompt"), diff(round.prompt_diff)),
    section(say("run_page.change_to_the_recipe"), diff(round.recipe_diff)),
    round.prompt && fold(say("run_page.the_whole_prompt"), h("pre", round.prompt)),
  );
}

function turn({ verdict, reason, edits }) {
  const kinds = {
    general: say("run_page.general_rule"),
    structural: say("run_page.for_this_account"),
    scratch: say("run_page.for_this_run"),
  };
  return [
    badge(...verdictOf(verdict)),
    " ",
    reason,
    list(edits.map(({ id, kind, text }) => `${id} · ${kinds[kind]} · ${text}`)),
  ];
}

function finding({ outcome, text }) {
  const outcomes = {
    confirmed: ["good", say("run_page.holds")],
    contradicted: ["bad", say("run_page.contradicted")],
    unverifiable: ["warn", say("run_page.unverifiable")],
  };
  return [badge(...outcomes[outcome]), " ", text];
}

export const fieldChanges = (changes) => [
  changes.length > MOST_CHANGES &&
    h("p.hint", say("run_page.first_of", { shown: MOST_CHANGES, count: count(changes.length) })),
  h(
    "div.bounded",
    table(changes.slice(0, MOST_CHANGES), [
      [
        say("run_page.destination"),
        (change) => [place(change.destination), change.fee].filter(Boolean).join(" "),
      ],
      [say("run_page.band"), (change) => change.band],
      [say("console.field"), (change) => fieldName(change.field)],
      [say("run_page.before"), (change) => valueName(change.old)],
      [
        say("run_page.now"),
        (change) => [
          valueName(change.new),
          " ",
          change.suspected_regression && badge("bad", say("run_page.changed_back")),
        ],
      ],
    ]),
  ),
];

const valueName = (value) => (value === null ? "–" : optionName(value));

const diff = (lines) =>
  lines.length > 0 &&
  h(
    "pre",
    lines.map((line) => h(`div.${{ "+": "added", "-": "removed", "@": "muted" }[line[0]] ?? ""}`, line)),
  );
