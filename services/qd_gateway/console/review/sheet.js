// The worksheet, drawn with its merges and tinted by what became of each cell.
import { fill, h } from "../core/dom.js";
import { say } from "../core/language.js";

// A larger sheet is drawn a stretch of rows at a time.
const MOST_CELLS_DRAWN = 15_000;
// Texts wrap from the first length, and get a wider column from the second.
const [WRAPPED_TEXT, LONG_TEXT] = [9, 16];
const MANY_COLUMNS = 5;

const letters = (column) =>
  column ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";
const addressOf = (row, column) => `${letters(column)}${row}`;
const ascending = (numbers) => [...new Set(numbers)].sort((one, other) => one - other);

export class SheetView {
  #bar = h("div.sheet-bar");
  #scroller = h("div.scroller");
  #source;
  #view;
  #cells;
  #rows;
  #columns;
  #stretch;
  #start = 0;
  element = h("section.pane", this.#bar, this.#scroller);

  constructor(onPick) {
    this.#scroller.addEventListener("click", ({ target }) => {
      const address = target.closest("td")?.dataset.address;
      if (!address) return;
      this.#mark([address]);
      onPick(address);
    });
  }

  show(view, otherwise) {
    const source = JSON.stringify(view);
    if (view && source === this.#source) return;
    const isFirst = !Object.keys(this.#view?.ledger ?? {}).length;
    [this.#source, this.#view] = [source, view];
    if (!view) return void fill(this.#scroller, otherwise);
    this.#cells = new Map(view.cells.map((cell) => [addressOf(cell[0], cell[1]), cell]));
    // Wholly empty rows and columns are left out. The others keep their numbers and letters.
    this.#rows = ascending(view.cells.map(([row]) => row));
    this.#columns = ascending(view.cells.map(([, column]) => column));
    this.#stretch = Math.ceil(MOST_CELLS_DRAWN / this.#columns.length);
    this.#draw(this.#start);
    if (isFirst) this.showPrices();
  }

  showPrices() {
    const firstUsed = [...(this.#cells?.keys() ?? [])].find(
      (address) => this.#view.ledger[address] === "used",
    );
    if (firstUsed) this.#reveal(firstUsed);
  }

  light(addresses) {
    const known = addresses.filter((address) => this.#cells?.has(address));
    if (known.length) this.#reveal(known[0]);
    this.#mark(known);
  }

  #cell(address) {
    return this.#scroller.querySelector(`[data-address="${address}"]`);
  }

  #mark(addresses) {
    for (const cell of this.#scroller.querySelectorAll(".lit")) cell.classList.remove("lit");
    for (const address of addresses) this.#cell(address)?.classList.add("lit");
  }

  #reveal(address) {
    const index = this.#rows.indexOf(this.#cells.get(address)[0]);
    if (!this.#cell(address)) this.#draw(index - (index % this.#stretch));
    // By the next frame the page is in the document.
    requestAnimationFrame(() => {
      const cell = this.#cell(address);
      if (!cell) return;
      const [box, frame] = [cell, this.#scroller].map((element) => element.getBoundingClientRect());
      const inSight = box.top > frame.top + 24 && box.bottom < frame.bottom;
      const { scrollLeft } = this.#scroller;
      cell.scrollIntoView({ block: inSight ? "nearest" : "center", inline: "nearest" });
      // Showing the whole of a wide merge would push the destinations out of sight.
      if (cell.colSpan > MANY_COLUMNS && box.left > frame.left && box.left < frame.right)
        this.#scroller.scrollLeft = scrollLeft;
    });
  }

  #draw(start) {
    this.#start = start;
    const rows = this.#rows.slice(start, start + this.#stretch);
    const spans = this.#spans(rows);
    const drawRow = (row) =>
      h(
        "tr",
        h("th", row),
        this.#columns.map((column) => this.#drawCell(addressOf(row, column), spans)),
      );
    const head = h(
      "tr",
      h("th"),
      this.#columns.map((column) => h("th", letters(column))),
    );
    fill(this.#scroller, h("table.sheet", h("thead", head), h("tbody", rows.map(drawRow))));
    const turn = (to, label) =>
      h("button.plain", { disabled: !this.#rows[to], onclick: () => this.#draw(to) }, label);
    fill(
      this.#bar,
      h("strong", this.#view.name),
      rows.length < this.#rows.length && [
        turn(start - this.#stretch, "‹"),
        `${rows[0]}–${rows.at(-1)}`,
        turn(start + this.#stretch, "›"),
      ],
      h("span.key.used", say("console.used")),
      h("span.key.not_a_price", say("console.not_a_price")),
      h("span.key.unexplained", say("console.unexplained")),
    );
  }

  // For each drawn position inside a merge: its span if it comes first, or null where it is covered.
  #spans(rows) {
    const spans = new Map();
    for (const [top, left, bottom, right] of this.#view.merges) {
      const down = rows.filter((row) => top <= row && row <= bottom);
      const across = this.#columns.filter((column) => left <= column && column <= right);
      if (!down.length || !across.length) continue;
      for (const row of down) for (const column of across) spans.set(addressOf(row, column), null);
      spans.set(addressOf(down[0], across[0]), {
        rowspan: down.length,
        colspan: across.length,
        address: addressOf(top, left),
      });
    }
    return spans;
  }

  #drawCell(position, spans) {
    if (spans.get(position) === null) return null;
    const { address = position, ...span } = spans.get(position) ?? {};
    if (!this.#cells.has(address)) return h("td", span);
    const [, , text, struck, hidden, comment, fault] = this.#cells.get(address);
    const looks = [
      this.#view.ledger[address],
      text.length > WRAPPED_TEXT && "wrapped",
      text.length > LONG_TEXT && "long",
      span.colspan > MANY_COLUMNS && "wide",
      hidden && "hidden",
      comment && "commented",
    ];
    const title = [address, hidden && say("console.hidden_in_the_file"), comment].filter(Boolean).join("\n");
    return h(
      "td",
      { ...span, "data-address": address, class: looks.filter(Boolean).join(" "), title },
      h("div", struck && h("s", struck), text.trim() || fault),
    );
  }
}
