// The part of a form that takes a bill and says how it is read. Where the gateway cannot tell a column, it asks here.
import { fill, h } from "../core/dom.js";
import { dropZone, field, fold } from "../core/widgets.js";
import { say } from "../core/language.js";

export const optionNames = () => ({
  worksheet: say("bill_page.worksheet"),
  destination: say("bill_page.destination"),
  weight: say("bill_page.weight"),
  weight_unit: say("bill_page.unit"),
  amount: say("bill_page.amount"),
  date: say("bill_page.date"),
  waybill: say("bill_page.waybill"),
});

export class ColumnChoices {
  #question = h("div");
  #asked = [];
  #fields = h(
    "div.fields",
    Object.entries(optionNames()).map(([name, label]) => field(label, { name, autocomplete: "off" })),
  );
  element = h(
    "div.stack",
    h(
      "div",
      { onchange: () => this.#forgetAnswers() },
      dropZone("bill", say("bill_page.drop_the_courier_bill")),
    ),
    this.#question,
    fold(
      say("bill_page.name_the_columns_yourself"),
      h("p.hint", say("bill_page.by_their_headers_join")),
      this.#fields,
    ),
  );

  // A form's values, as the gateway takes them.
  split({ destination = "", chosen, ...values }) {
    return { ...values, destination: destination.split("+").map((header) => header.trim()) };
  }

  // What was chosen for one bill says nothing of the next.
  #forgetAnswers() {
    fill(this.#question);
    for (const input of this.#asked.splice(0)) input.value = "";
  }

  async asking(request) {
    fill(this.#question);
    try {
      return await request;
    } catch (error) {
      const input =
        error.candidates &&
        Object.hasOwn(optionNames(), error.role) &&
        this.#fields.querySelector(`[name="${error.role}"]`);
      if (!input) throw error;
      this.#asked.push(input);
      this.#ask(input, error.candidates);
      throw Object.assign(error, { isAsked: true });
    }
  }

  #ask(input, choices) {
    const choice = (value) =>
      h(
        "label.choice",
        h("input", { type: "radio", name: "chosen", required: true, onchange: () => (input.value = value) }),
        value,
      );
    const text = say("bill_page.column_open", { role: optionNames()[input.name] });
    fill(this.#question, h("div.question.lit", h("p", text), h("div.row", choices.map(choice))));
  }
}
