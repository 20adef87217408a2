// The bar under the sheet: say what the selected cells are, correct a cell, or choose the product that it is in.
import { fill, h } from "../core/dom.js";
import { say } from "../core/language.js";
import { memory } from "../core/memory.js";
import { stands } from "../core/runs.js";
import { button, dialog, failure, field } from "../core/widgets.js";
import { addressOf, areaName, areaNamed, onWorksheet } from "../sheet/addresses.js";
import { timelineAfter } from "../account/timeline.js";

const ROLES = [
  "destinations",
  "band",
  "price",
  "first_price",
  "step_price",
  "rate",
  "fee",
  "chart",
  "note",
  "nothing",
];
// The roles of which a person may say more, such as the weight that a first price is for.
const TAKE_WORDS = ["band", "price", "first_price", "step_price", "rate", "fee"];

export class Pointing {
  #session;
  #sheet;
  #tools = h("div.stack");
  #marks = h("div.marks");
  #problem = h("div");
  #shownMarks;
  #queue = Promise.resolve();
  element = h("div.pointing", this.#tools, this.#marks, this.#problem);

  constructor(session, sheet) {
    [this.#session, this.#sheet] = [session, sheet];
  }

  draw() {
    const { run } = this.#session;
    const isOpen = this.#mayMark && this.#state.isOpen;
    const product = run.questions.find((question) => question.kind === "table");
    this.element.hidden = !this.#sheet.worksheet || !!run.revised_in;
    fill(
      this.#tools,
      h(
        "div.row",
        isOpen ? this.#areaField() : this.#sheet.selection && h("strong", areaName(this.#sheet.selection)),
        h("span.hint.grows", this.#hint(isOpen, product)),
        product && this.#productButton(product),
        run.worksheet !== null && this.#correctionButton(),
        isOpen && this.#undoButton(),
        this.#mayMark &&
          button(
            isOpen ? say("run_page.stop_teaching") : say("run_page.teach"),
            () => this.#turn(),
            (isOpen && "plain") || "",
          ),
      ),
      isOpen &&
        h(
          "div.row.roles",
          ROLES.map((role) => this.#roleButton(role)),
        ),
    );
    this.#drawMarks(isOpen ? run.marks : []);
  }

  get #mayMark() {
    const { run } = this.#session;
    return run.worksheet !== null && !stands(run) && !run.withdrawn_by;
  }

  // Whether the tools are out, and the earlier lists of marks. They are out by themselves where nothing was read.
  get #state() {
    const { run } = this.#session;
    const key = `pointing ${run.run_id}`;
    if (!memory.has(key)) memory.set(key, { earlier: [] });
    const state = memory.get(key);
    const isNeeded = run.marks.length > 0 || (!run.working && !run.tariff?.details.length);
    if (isNeeded && run.worksheet !== null) state.isOpen ??= true;
    return state;
  }

  #turn() {
    this.#state.isOpen = !this.#state.isOpen;
    this.draw();
  }

  #hint(isOpen, product) {
    if (isOpen) return this.#sheet.selection ? say("run_page.say_what") : say("run_page.select_cells");
    if (this.#sheet.selection) return "";
    return product ? say("run_page.click_product") : say("run_page.click_cell");
  }

  #areaField() {
    const { selection } = this.#sheet;
    const onchange = ({ target }) => this.#sheet.select(areaNamed(target.value));
    return h("input.area", {
      value: selection && areaName(selection),
      placeholder: "B3:F20",
      "aria-label": say("run_page.selected_cells"),
      onchange,
    });
  }

  #roleButton(role) {
    const { selection, worksheet } = this.#sheet;
    const onclick = () => {
      const mark = { area: areaName(selection), role, worksheet: worksheet.reference, says: "" };
      this.#change((marks) => [...marks.filter((other) => !isSameArea(other, mark)), mark]);
    };
    const attributes = {
      type: "button",
      disabled: !selection,
      title: say(`run_page.role_hint_${role}`),
      onclick,
    };
    return h("button", attributes, say(`run_page.role_name_${role}`));
  }

  #undoButton() {
    const { earlier } = this.#state;
    const onclick = () =>
      this.#send(
        () => earlier.at(-1),
        () => earlier.pop(),
      );
    return h("button", { type: "button", disabled: !earlier.length, onclick }, say("run_page.undo"));
  }

  #productButton({ key }) {
    const { selection, worksheet } = this.#sheet;
    const answer = () => onWorksheet(worksheet.name, addressOf(selection.top, selection.left));
    const choose = () =>
      this.#attempt(() => this.#session.decide("answers", { answers: { [key]: answer() } }));
    return selection && button(say("run_page.choose_product"), choose, "primary");
  }

  #correctionButton() {
    const { selection, worksheet } = this.#sheet;
    const cell = selection && worksheet.cellOver(selection);
    return (
      cell &&
      button(say("run_page.correct_cell"), () =>
        correctionDialog(this.#session, onWorksheet(worksheet.reference, cell.address), cell.text),
      )
    );
  }

  // Kept while the marks are the same, since she may be typing in one.
  #drawMarks(marks) {
    const source = JSON.stringify(marks);
    if (source === this.#shownMarks) return;
    this.#shownMarks = source;
    fill(
      this.#marks,
      marks.map((mark) => this.#markLine(mark)),
    ).scrollTop = this.#marks.scrollHeight;
  }

  #markLine(mark) {
    const name = onWorksheet(mark.worksheet, mark.area);
    const reword = ({ target }) =>
      this.#change((marks) =>
        marks.map((one) => (isSameArea(one, mark) ? { ...one, says: target.value.trim() } : one)),
      );
    const remove = () => this.#change((marks) => marks.filter((one) => !isSameArea(one, mark)));
    const words = TAKE_WORDS.includes(mark.role) && say(`run_page.role_words_${mark.role}`);
    return h(
      "div.mark",
      { role: "group", "aria-label": name },
      h("code", name),
      h("span", say(`run_page.role_name_${mark.role}`)),
      words
        ? h("input", { value: mark.says, placeholder: words, "aria-label": words, onchange: reword })
        : h("span"),
      h("button.plain", { type: "button", "aria-label": say("run_page.remove_mark"), onclick: remove }, "×"),
    );
  }

  #change(changed) {
    const { earlier } = this.#state;
    this.#send(changed, (before) => earlier.push(before));
  }

  #send(marksFrom, onTaken) {
    this.#attempt(async () => {
      const before = this.#session.run.marks;
      const marks = marksFrom(before);
      if (!marks) return;
      await this.#session.decide("marks", { marks });
      onTaken(before);
    });
  }

  // One at a time, so that a quick second mark builds on the first.
  #attempt(act) {
    this.#queue = this.#queue.then(async () => {
      fill(this.#problem);
      this.element.ariaBusy = "true";
      await act().catch((error) => fill(this.#problem, failure(error)));
      this.element.ariaBusy = "false";
      this.draw();
    });
  }
}

const isSameArea = (one, other) => one.area === other.area && one.worksheet === other.worksheet;

function correctionDialog(session, name, text) {
  const { run } = session;
  const key = `cell:${name}`;
  dialog(
    say("run_page.correct_named", { cell: name }),
    say("run_page.correct"),
    (values) => session.decide("answers", { answers: { [key]: values.text } }, run),
    h("p.muted", say("run_page.correction_effect")),
    field(say("run_page.should_read"), { name: "text", value: text, required: true, autocomplete: "off" }),
    stands(run) && timelineAfter(run, "change", [key]),
  );
}
