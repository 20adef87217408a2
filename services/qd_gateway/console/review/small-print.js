// The small print in one look. Each clause is waved through, unless a person says in a form what it means.
import { mayChange, post, runPath } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { say } from "../core/language.js";
import { memory } from "../core/memory.js";
import { button, callout, cellLinks, citing, failure, field, menu } from "../core/widgets.js";

// What a clause may mean: with one of its numbers, with a value that is typed, or by itself.
const TAKE_A_NUMBER = [
  "fee",
  "fee_per_kg",
  "percentage",
  "reduction",
  "percentage_off",
  "factor",
  "minimum",
  "price",
];
const TAKE_A_VALUE = ["weight_limit", "first_weight", "step", "same_as", "words"];
const KINDS = [...TAKE_A_NUMBER, "not_served", ...TAKE_A_VALUE];
const TYPING_PAUSE_MS = 300;

export function smallPrintQuestion(question, run) {
  const key = `small print ${run.run_id} ${question.topic}`;
  if (!memory.has(key))
    memory.set(
      key,
      question.items.map(() => []),
    );
  // For each clause, the forms that say what it means.
  const meanings = memory.get(key);
  const understood = h("div", { "aria-live": "polite" });
  let shownAnswer, timer;

  function answer() {
    const forms = meanings.flatMap((forms, index) => forms.map((form) => asSent(form, index)));
    return forms.length ? JSON.stringify(forms) : "ignore";
  }

  async function preview() {
    const text = answer();
    if (text === "ignore") return void fill(understood);
    const request = post(runPath(run.run_id, "preview", "answers"), { answers: { [question.key]: text } });
    const shown = await request.then(
      (sentences) => callout("busy", h("h3", say("run_page.understood")), h("p", sentences)),
      failure,
    );
    if (text !== answer()) return;
    fill(understood, shown);
    shownAnswer = text;
  }

  function previewSoon() {
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_PAUSE_MS);
  }

  // A meaning applies only once she has been shown how it was understood.
  async function answerFrom() {
    if (["ignore", shownAnswer].includes(answer())) return answer();
    await preview();
    understood.scrollIntoView({ block: "nearest" });
    throw Object.assign(new Error(), { isAsked: true });
  }

  if (mayChange()) preview();
  const clauses = question.items.map((item, index) => clause(item, meanings[index], previewSoon));
  return { text: say("run_page.small_print_hint"), items: clauses, fields: understood, answerFrom };
}

const asSent = ({ kind, places, number, value, first_day, last_day }, index) => ({
  cell: String(index + 1),
  kind,
  places: places
    .split(/[,，、;；]/)
    .map((name) => name.trim())
    .filter(Boolean),
  number: TAKE_A_NUMBER.includes(kind) ? Number(number) : null,
  value: TAKE_A_VALUE.includes(kind) ? value : "",
  first_day: first_day || null,
  last_day: last_day || null,
});

// `forms` is this clause's list, which the fields change in place.
function clause(item, forms, onChange) {
  const element = h("div.clause", { ...citing(item.cells), role: "group", "aria-label": item.cells[0] });
  const kinds = KINDS.filter((kind) => item.options.length || !TAKE_A_NUMBER.includes(kind));

  function add() {
    forms.push({ kind: kinds[0], places: "", number: "1", value: "", first_day: "", last_day: "" });
    draw();
    onChange();
  }

  function remove(form) {
    forms.splice(forms.indexOf(form), 1);
    draw();
    onChange();
  }

  function draw() {
    fill(
      element,
      h(
        "div.given",
        h("div", cellLinks(item.cells, 2), item.text, item.reason && h("div.hint.warn", item.reason)),
        mayChange() &&
          button(forms.length ? say("run_page.add_meaning") : say("run_page.changes_a_price"), add, "link"),
      ),
      forms.map((form) => meaningFields(form, item.options, kinds, onChange, () => remove(form))),
    );
  }

  draw();
  return element;
}

function meaningFields(form, numbers, kinds, onChange, onRemove) {
  const bound = (name, label) => {
    label.control.value = form[name];
    label.control.addEventListener("input", ({ target }) => {
      form[name] = target.value;
      showWhatItTakes();
      onChange();
    });
    return label;
  };
  const numberChoices = numbers.map((text, index) => [
    index + 1,
    say("run_page.nth_number", { text, nth: index + 1 }),
  ]);
  const number = bound("number", menu(say("run_page.which_number"), {}, numberChoices));
  const value = bound("value", field(say("run_page.value"), {}));

  function showWhatItTakes() {
    number.hidden = !TAKE_A_NUMBER.includes(form.kind);
    value.hidden = !TAKE_A_VALUE.includes(form.kind);
    if (!value.hidden) value.control.placeholder = say(`run_page.meaning_example_${form.kind}`);
  }

  showWhatItTakes();
  return h(
    "div.meaning",
    bound(
      "kind",
      menu(
        say("run_page.it_means"),
        {},
        kinds.map((kind) => [kind, say(`run_page.meaning_name_${kind}`)]),
      ),
    ),
    number,
    value,
    bound("places", field(say("run_page.places"), { placeholder: say("run_page.places_example") })),
    bound("first_day", field(say("console.first_day"), { type: "date" })),
    bound("last_day", field(say("console.last_day"), { type: "date" })),
    button(say("run_page.remove_meaning"), onRemove, "plain"),
  );
}
