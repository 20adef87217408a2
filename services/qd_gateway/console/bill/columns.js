// The part of a form that takes files and says how they are read. Where the gateway cannot tell columns, it asks here.
import { fill, h } from "../core/dom.js";
import { dropZone, field, fold } from "../core/widgets.js";
import { say } from "../core/language.js";

// The options that take several headers.
const SEVERAL = ["destination", "amount", "shipments_destination"];

export const billOptions = () => ({
  worksheet: say("bill_page.worksheet"),
  waybill: say("bill_page.waybill"),
  date: say("bill_page.date"),
  destination: say("bill_page.destination"),
  weight: say("bill_page.weight"),
  weight_unit: say("bill_page.unit"),
  amount: say("bill_page.amount"),
  kind: say("bill_page.kind"),
  own_weight: say("bill_page.own_weight"),
  year: say("bill_page.year"),
});

export const listRoles = () => ({
  waybill: say("bill_page.waybill"),
  weight: say("bill_page.weight"),
  destination: say("bill_page.destination"),
  courier: say("bill_page.courier"),
  merchant: say("bill_page.merchant"),
});

export const billZone = () => dropZone("bill", say("bill_page.drop_the_courier_bill"));

export class ColumnChoices {
  #questions = h("div.stack");
  #asked = [];
  #fields;

  // `options` has the label of each option that a person may give.
  constructor(zones = billZone(), options = billOptions()) {
    this.#fields = h(
      "div.fields",
      Object.entries(options).map(([name, label]) => field(label, { name, autocomplete: "off" })),
    );
    this.element = h(
      "div.stack",
      h("div.stack", { onchange: () => this.#forgetAnswers() }, zones),
      this.#questions,
      fold(
        say("bill_page.name_the_columns_yourself"),
        h("p.hint", say("bill_page.by_their_headers_join")),
        this.#fields,
      ),
    );
  }

  // A form's values, as the gateway takes them.
  split(values) {
    const given = Object.entries(values).filter(([name]) => !name.startsWith("chosen_"));
    const headersOf = (text) => text.split("+").map((header) => header.trim());
    return Object.fromEntries(
      given.map(([name, value]) => [name, SEVERAL.includes(name) ? headersOf(value) : value]),
    );
  }

  async asking(request) {
    fill(this.#questions);
    try {
      return await request;
    } catch (error) {
      if (!error.doubts?.every((doubt) => this.#input(doubt))) throw error;
      const questions = error.doubts.map((doubt) => this.#question(doubt));
      fill(this.#questions, questions, h("p.hint", say("bill_page.choose_columns")));
      throw Object.assign(error, { isAsked: true });
    }
  }

  // What was chosen for one file says nothing of the next.
  #forgetAnswers() {
    fill(this.#questions);
    for (const input of this.#asked.splice(0)) input.value = "";
  }

  #input({ option }) {
    return [...this.#fields.querySelectorAll("input")].find((input) => input.name === option);
  }

  #question(doubt) {
    const input = this.#input(doubt);
    this.#asked.push(input);
    const choice = ([header, samples]) =>
      h(
        "label.choice.sampled",
        h("input", {
          type: "radio",
          name: `chosen_${doubt.option}`,
          value: header,
          required: true,
          onchange: () => (input.value = header),
        }),
        h("span", header, h("span.hint", samples.join(", "))),
      );
    return h(
      "div.question.lit",
      h("p", doubt.problem),
      h("div.row", Object.entries(doubt.samples).map(choice)),
    );
  }
}
