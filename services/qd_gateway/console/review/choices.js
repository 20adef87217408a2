// A reply that is one of some choices, or else is typed. Giving it one way clears the other.
import { h } from "../core/dom.js";
import { say } from "../core/language.js";
import { choice } from "../core/widgets.js";

// Each option is [value, label, attributes]. `typing` has the attributes of the field for typing.
export function choicesOrTyped(name, options, typing) {
  const typed = h("input.grows", {
    name: `${name} typed`,
    "aria-label": say("run_page.another_answer"),
    autocomplete: "off",
    oninput: () => radios.forEach((radio) => (radio.checked = false)),
    ...typing,
  });
  const choices = options.map(([value, label, attributes]) =>
    choice(label, { name, value, onchange: () => (typed.value = ""), ...attributes }),
  );
  const radios = choices.map((label) => label.control);

  function chooseIfOpen(value) {
    if (!typed.value && !radios.some((radio) => radio.checked))
      radios.findLast((radio) => radio.value === value).click();
  }

  return { choices, typed, chooseIfOpen, answerFrom: (values) => values[typed.name]?.trim() || values[name] };
}
