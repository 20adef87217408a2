// The open questions as one form. The question in hand lights its cells in the sheet beside it.
import { mayChange, post, runPath } from "../core/api.js";
import { h } from "../core/dom.js";
import { cellLinks, form } from "../core/widgets.js";
import { say } from "../core/language.js";
import { optionName } from "../core/terms.js";

export function questionsPanel(run, update) {
  async function answer(values) {
    const given = run.questions.map(({ key }) => [key, values[`${key} typed`]?.trim() || values[key]]);
    const answers = Object.fromEntries(given.filter(([, text]) => text));
    if (!Object.keys(answers).length) throw new Error(say("console.answer_first"));
    await update(await post(runPath(run.run_id, "answers"), { answers }));
  }
  return form(
    answer,
    run.questions.map(question),
    mayChange() && h("div.row", h("button.primary", say("console.send_answers"))),
  );
}

function question(asked) {
  const { key, kind, options, suggested, cells } = asked;
  const isWeight = kind.endsWith("_weight");
  const isClosed = ["table", "dispute"].includes(kind) && options.length > 0;
  const typed = h("input", {
    name: `${key} typed`,
    "aria-label": say("console.another_answer"),
    placeholder: isWeight ? say("console.another_weight") : say("console.own_words"),
    autocomplete: "off",
    oninput: () => radios.forEach((radio) => (radio.checked = false)),
  });
  const radios = options.map((value) =>
    h("input", {
      type: "radio",
      name: key,
      value,
      checked: value === suggested,
      onchange: () => (typed.value = ""),
    }),
  );
  return h(
    "div.question",
    { "data-cells": cells.join(" "), role: "group", "aria-label": key },
    h("div.row", h("span.muted", key), cellLinks(cells)),
    h("p", asked.text),
    h(
      "div.row",
      radios.map((radio) =>
        h("label.choice", radio, kind === "table" ? radio.value : optionName(radio.value)),
      ),
    ),
    !isClosed && typed,
  );
}
