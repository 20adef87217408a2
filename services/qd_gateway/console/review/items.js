// A question about several things at once: unknown names or headers, or cells that are in doubt.
import { mayChange } from "../core/api.js";
import { h } from "../core/dom.js";
import { say } from "../core/language.js";
import { button, cellLinks, citing } from "../core/widgets.js";
import { choicesOrTyped } from "./choices.js";

// What a second reading of a picture gives where it saw nothing, or saw the number struck out.
const NO_READING = /^(\?|~~.*~~)$/;

export function itemsQuestion({ key, topic, items, options }) {
  const [about] = topic.split(":");
  const labelOf = (option) => say(`run_page.item_option_${about}_${option}`);
  const replies = items.map((item) => {
    const offered = item.options
      .filter((option) => !NO_READING.test(option))
      .map((option) => [option, option]);
    const choices = [...offered, ...options.map((option) => [option, labelOf(option)])];
    return choicesOrTyped(`${key} ${item.topic}`, choices, {
      placeholder: say(`run_page.item_words_${about}`),
    });
  });
  const line = (item, index) =>
    h(
      "div.clause",
      { ...citing(item.cells), role: "group", "aria-label": item.cells[0] },
      h("div", cellLinks(item.cells, 2), h("strong", item.text)),
      mayChange() && h("div.row", replies[index].choices, replies[index].typed),
    );
  const forTheRest = (option) =>
    button(
      say("run_page.for_the_rest", { option: labelOf(option) }),
      () => replies.forEach((reply) => reply.chooseIfOpen(option)),
      "link",
    );

  // An item is named by its cell, or by its number where it shares the cell.
  function answerFrom(values) {
    const isAlone = (item) => items.every((other) => other === item || other.cells[0] !== item.cells[0]);
    const lines = items.map((item, index) => {
      const reply = replies[index].answerFrom(values)?.replace(/[;；]/g, ",");
      return reply && `${isAlone(item) ? item.cells[0] : index + 1}: ${reply}`;
    });
    return lines.filter(Boolean).join("\n");
  }

  return {
    text: say(`run_page.item_question_${about}`),
    items: items.map(line),
    fields: items.length > 1 && h("div.row.spaced", options.map(forTheRest)),
    answerFrom,
  };
}
