// The run's worksheets as tabs, tinted by what became of each cell. Cells are lit from outside, and selected here.
import { get, getFile, runPath } from "../core/api.js";
import { fill, h, imageOf } from "../core/dom.js";
import { say } from "../core/language.js";
import { memory } from "../core/memory.js";
import { empty, failure } from "../core/widgets.js";
import { areaNamed, holds, split } from "./addresses.js";
import { Grid } from "./grid.js";
import { PageView } from "./picture.js";
import { listenForSelections } from "./selecting.js";
import { Worksheet } from "./worksheet.js";

const USES = ["used", "not_a_price", "unexplained"];
// How a worksheet that was made from a page is shown.
const PAGE_VIEWS = ["page", "enlarged", "cells"];

export class SheetPane {
  #tabs = h("div.tabs", { role: "tablist" });
  #legend = h("div.legend");
  #scroller = h("div.scroller", { tabindex: 0, onscroll: () => this.#drawing?.draw() });
  #run;
  #names = [];
  #drawing;
  #images = new Map();
  #pageView = "page";
  #lit = new Set();
  #marked = [];
  #loads = 0;
  #onSelect;
  worksheet;
  selection = null;
  element = h("section.pane", h("div.sheet-bar", this.#tabs, this.#legend), this.#scroller);

  constructor(onSelect) {
    this.#onSelect = onSelect;
    listenForSelections(
      this.#scroller,
      (event, options) => this.#drawing.areaAt(event, options),
      (area, isFinal) => this.select(area, isFinal),
    );
    let width;
    new ResizeObserver(() => {
      if (width !== this.#scroller.clientWidth && this.worksheet) this.#draw();
      width = this.#scroller.clientWidth;
      this.#drawing?.draw();
    }).observe(this.#scroller);
  }

  async show(run) {
    const isAnotherProduct = this.#run && run.worksheet !== this.#run.worksheet;
    const isFirstReading = !this.worksheet?.cells.some((cell) => cell.use === "used");
    this.#run = run;
    if (run.worksheet === null && !run.questions.length)
      return void fill(
        this.#scroller,
        empty(run.working ? say("run_page.reading_sheet") : say("run_page.no_worksheet")),
      );
    await this.#open(isAnotherProduct ? undefined : memory.get(this.#key));
    if (isFirstReading && !this.selection) this.showPrices();
  }

  showPrices() {
    const firstUsed = this.worksheet?.cells.find((cell) => cell.use === "used");
    if (firstUsed) this.#drawing.reveal(firstUsed);
  }

  // Lights these cells, on the worksheet of the first.
  async light(names) {
    const wanted = names.length && (split(names[0]).worksheet || this.#names[0]);
    if (this.#names.includes(wanted) && wanted !== this.worksheet.name) await this.#open(wanted);
    const cells = names.map((name) => this.worksheet?.cellNamed(name)).filter(Boolean);
    this.#lit = new Set(cells.map((cell) => cell.address));
    this.#drawing?.restyle();
    if (cells.length) this.#drawing.reveal(cells[0]);
  }

  select(area, isFinal = true) {
    this.selection = area;
    this.#lit.clear();
    this.#drawing?.restyle();
    if (isFinal) this.#onSelect();
  }

  get #key() {
    return `worksheet ${this.#run.run_id}`;
  }

  async #open(name) {
    const load = ++this.#loads;
    const id = this.#run.run_id;
    try {
      const view = await get(runPath(id, "sheet"), { worksheet: name });
      if (view.pages.includes(view.name) && !this.#images.has(view.name))
        this.#images.set(
          view.name,
          await imageOf(await getFile(runPath(id, "page"), { worksheet: view.name }), view.name),
        );
      if (load === this.#loads) this.#take(view);
    } catch (error) {
      memory.delete(this.#key);
      fill(this.#scroller, failure(error));
    }
  }

  #take(view) {
    const isAnother = view.name !== this.worksheet?.name;
    memory.set(this.#key, view.name);
    this.#names = view.worksheets;
    this.worksheet = new Worksheet(view, this.#run.corrections);
    const own = this.#run.marks.filter((mark) => (mark.worksheet || view.worksheets[0]) === view.name);
    this.#marked = own.map((mark) => areaNamed(mark.area)).filter(Boolean);
    if (isAnother) this.#scroller.scrollTo(0, 0);
    this.#draw();
    if (isAnother) this.select(null);
  }

  #draw() {
    const { worksheet } = this;
    const looksOf = (cell) => [
      cell.use,
      this.#lit.has(cell.address) && "lit",
      this.selection && holds(this.selection, cell) && "selected",
      this.#marked.some((area) => holds(area, cell)) && "marked",
    ];
    this.#drawBar();
    if (!worksheet.cells.length) {
      this.#drawing = null;
      return void fill(this.#scroller, empty(say("run_page.empty_worksheet")));
    }
    const { scrollTop, scrollLeft } = this.#scroller;
    this.#drawing =
      worksheet.isPage && this.#pageView !== "cells"
        ? new PageView(this.#images.get(worksheet.name), worksheet, looksOf)
        : new Grid(this.#scroller, worksheet, looksOf);
    this.#drawing.element.classList.toggle("enlarged", this.#pageView === "enlarged");
    fill(this.#scroller, this.#drawing.element).scrollTo(scrollLeft, scrollTop);
    this.#drawing.draw();
  }

  #drawBar() {
    const tab = (name) =>
      h(
        "button",
        {
          role: "tab",
          "aria-selected": String(name === this.worksheet.name),
          onclick: () => this.#open(name),
        },
        name,
      );
    const viewButton = (view) =>
      h(
        "button.plain",
        { "aria-pressed": String(view === this.#pageView), onclick: () => this.#viewAs(view) },
        say(`run_page.view_${view}`),
      );
    const tabs = this.#names.map(tab);
    const open = tabs[this.#names.indexOf(this.worksheet.name)];
    fill(this.#tabs, tabs).scrollLeft = open.offsetLeft - tabs[0].offsetLeft - this.#tabs.clientWidth / 3;
    fill(
      this.#legend,
      this.worksheet.isPage
        ? h("div", PAGE_VIEWS.map(viewButton))
        : USES.map((use) => h(`span.key.${use}`, say(`run_page.use_${use}`))),
    );
  }

  #viewAs(view) {
    this.#pageView = view;
    this.#draw();
    const [lit] = this.#lit;
    if (lit) this.#drawing.reveal(this.worksheet.byAddress.get(lit));
  }
}
