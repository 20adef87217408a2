// The open questions as one form. The question in hand lights its cells in the sheet beside it.
import { mayChange, post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { say } from "../core/language.js";
import { remembering } from "../core/memory.js";
import { optionName } from "../core/terms.js";
import { cellLinks, citing, form, tick } from "../core/widgets.js";
import { choicesOrTyped } from "./choices.js";
import { itemsQuestion } from "./items.js";
import { smallPrintQuestion } from "./small-print.js";

const ITEM_TOPICS = ["label", "place", "cell", "recognised", "slip"];
const EXAMPLES = {
  first_weight: () => say("run_page.another_weight"),
  step_weight: () => say("run_page.another_weight"),
  unit: () => say("run_page.another_weight"),
  currency: () => say("run_page.another_currency"),
  only_destination: () => say("run_page.item_words_place"),
};

export function questionsPanel(run, session) {
  const parts = run.questions.map((question) => ({ question, ...partsOf(question, run) }));

  async function answer(values) {
    const answers = {};
    for (const { question, answerFrom } of parts) {
      const text = await answerFrom(values);
      if (text) answers[question.key] = text;
    }
    if (!Object.keys(answers).length) throw new Error(say("run_page.answer_first"));
    if (!values.for_all) return session.decide("answers", { answers });
    await post(runPath(run.run_id, "answers", "all"), { answers, version: session.run.version });
    await session.refresh();
  }

  const cards = parts.map(questionCard);
  if (!mayChange()) return h("div.stack", cards);
  const isSmallPrintAlone = run.questions.every(({ kind }) => kind === "small_print");
  const send = h(
    "button.primary",
    isSmallPrintAlone ? say("run_page.wave_the_rest") : say("run_page.send_answers"),
  );
  return remembering(
    `answers ${run.run_id}`,
    form(
      answer,
      cards,
      h("div.row", send, run.of_batch && tick(say("run_page.for_all_products"), { name: "for_all" })),
    ),
  );
}

// A question's `fields`, and `answerFrom`, which makes its answer from the form's values.
// One that asks about several things has their `items` too, and a `text` that does not quote them.
function partsOf(question, run) {
  if (question.kind === "small_print") return smallPrintQuestion(question, run);
  const isAboutItems = ITEM_TOPICS.includes(question.topic.split(":")[0]) && question.items.length > 0;
  return isAboutItems ? itemsQuestion(question) : plainQuestion(question);
}

const questionCard = ({ question: { key, kind, cells, text: asked }, text = asked, items, fields }) =>
  h(
    "div.question",
    { ...citing(cells), role: "group", "aria-label": key },
    h(
      "div.row",
      h("strong.kind", say(`states.kind_${kind}`)),
      h("span.muted", key),
      !items && kind !== "table" && cellLinks(cells),
    ),
    h("p", text),
    items,
    mayChange() && fields,
  );

function plainQuestion({ key, kind, options, suggested, items }) {
  const isClosed = ["table", "dispute", "basis"].includes(kind) && options.length > 0;
  const offered = options.map((value) => {
    const cells = items.find((item) => item.text === value)?.cells;
    return [
      value,
      kind === "table" ? value : optionName(value),
      { checked: value === suggested, ...(cells && citing(cells)) },
    ];
  });
  const { choices, typed, answerFrom } = choicesOrTyped(key, offered, {
    type: kind === "effective_date" ? "date" : "text",
    placeholder: EXAMPLES[kind]?.() ?? say("run_page.own_words"),
  });
  return { fields: h("div.row", choices, !isClosed && typed), answerFrom };
}
