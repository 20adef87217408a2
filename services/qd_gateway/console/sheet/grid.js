// A worksheet's cells as a grid. Only what is in sight is drawn, so its length costs nothing.
import { fill, h, placed } from "../core/dom.js";
import { say } from "../core/language.js";
import { letters } from "./addresses.js";
import { LONGEST_LINE, geometryOf } from "./geometry.js";

// The strips of column letters and of row numbers.
const [HEAD, SIDE] = [22, 42];
// How far past the edges cells are drawn, so that a scroll shows no blank.
const MARGIN = 240;
const MANY_COLUMNS = 5;

export class Grid {
  #letters = h("div.letters");
  #numbers = h("div.numbers");
  #cells = h("div.cells");
  #worksheet;
  #geometry;
  #byRow;
  #tall;
  #looksOf;
  #drawn = new Map();
  element = h("div.sheet", h("div.corner"), this.#letters, this.#numbers, this.#cells);

  // `scroller` is the element that it scrolls in, and `looksOf` gives a cell's classes.
  constructor(scroller, worksheet, looksOf) {
    [this.scroller, this.#worksheet, this.#looksOf] = [scroller, worksheet, looksOf];
    const { rows, columns, boxes } = (this.#geometry = geometryOf(
      worksheet.cells,
      scroller.clientWidth - SIDE,
    ));
    this.#byRow = rows.numbers.map(() => []);
    for (const box of boxes) this.#byRow[box.top].push(box);
    this.#tall = boxes.filter((box) => box.bottom > box.top);
    placed(this.#cells, { width: columns.length, height: rows.length });
    this.element.style.setProperty(
      "--line-length",
      `${Math.min(LONGEST_LINE, scroller.clientWidth - SIDE)}px`,
    );
  }

  // Draws what has come into sight, and drops what has left it.
  draw() {
    const { rows, columns } = this.#geometry;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.scroller;
    const [top, bottom] = [scrollTop - MARGIN, scrollTop + clientHeight + MARGIN].map(rows.indexAt);
    const [left, right] = [scrollLeft - MARGIN, scrollLeft + clientWidth + MARGIN].map(columns.indexAt);
    const reaching = this.#tall.filter((box) => box.top < top && box.bottom >= top);
    const boxes = [...reaching, ...this.#byRow.slice(top, bottom + 1).flat()];
    const inSight = new Set(boxes.filter((box) => box.right >= left && box.left <= right));
    for (const [box, element] of this.#drawn)
      if (!inSight.has(box) && this.#drawn.delete(box)) element.remove();
    for (const box of inSight)
      if (!this.#drawn.has(box)) this.#drawn.set(box, this.#cells.appendChild(this.#cell(box)));
    const number = (at) =>
      placed(h("div", rows.numbers[at]), { top: rows.edges[at], height: rows.sizes[at] });
    const letter = (at) =>
      placed(h("div", letters(columns.numbers[at])), { left: columns.edges[at], width: columns.sizes[at] });
    fill(this.#numbers, range(top, bottom).map(number));
    fill(this.#letters, range(left, right).map(letter));
  }

  restyle() {
    for (const [box, element] of this.#drawn) element.className = this.#classOf(box);
  }

  // The area that a pointer is on: a cell, or all of a row or column if it is on its number or letter.
  areaAt({ clientX, clientY }, { takesLines }) {
    const { rows, columns } = this.#geometry;
    const [frame, origin] = [this.scroller, this.#cells].map((element) => element.getBoundingClientRect());
    const at = { top: rows.indexAt(clientY - origin.top), left: columns.indexAt(clientX - origin.left) };
    const [row, column] = [rows.numbers[at.top], columns.numbers[at.left]];
    if (takesLines && clientY < frame.top + HEAD)
      return { ...this.#worksheet.area, left: column, right: column };
    if (takesLines && clientX < frame.left + SIDE) return { ...this.#worksheet.area, top: row, bottom: row };
    const covers = (box) =>
      box.top <= at.top && at.top <= box.bottom && box.left <= at.left && at.left <= box.right;
    const box = this.#byRow[at.top].find(covers) ?? this.#tall.find(covers);
    return box?.cell ?? { top: row, left: column, bottom: row, right: column };
  }

  reveal({ top: row, left: column }) {
    const { rows, columns } = this.#geometry;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.scroller;
    const centred = (axis, index, scrolled, room) => {
      const isInSight = axis.edges[index] >= scrolled && axis.edges[index + 1] <= scrolled + room;
      return isInSight ? scrolled : axis.edges[index] - Math.max(0, room - axis.sizes[index]) / 2;
    };
    this.scroller.scrollTo(
      centred(columns, columns.indexOf(column), scrollLeft, clientWidth - SIDE),
      centred(rows, rows.indexOf(row), scrollTop, clientHeight - HEAD),
    );
    this.draw();
  }

  #classOf({ cell, left, right }) {
    const isWide = right - left >= MANY_COLUMNS || this.#geometry.columns.extent(left, right) > LONGEST_LINE;
    const own = [isWide && "wide", cell.hidden && "hidden", cell.comment && "commented", cell.bold && "bold"];
    return [...this.#looksOf(cell), ...own].filter(Boolean).join(" ");
  }

  #cell(box) {
    const { rows, columns } = this.#geometry;
    const { address, text, struck, hidden, comment } = box.cell;
    const title = [`${address}  ${text}`, hidden && say("run_page.hidden_in_the_file"), comment]
      .filter(Boolean)
      .join("\n");
    const element = h(
      "div",
      { "data-address": address, class: this.#classOf(box), title },
      h("span", struck && h("s", struck), text),
    );
    return placed(element, {
      top: rows.edges[box.top],
      left: columns.edges[box.left],
      width: columns.extent(box.left, box.right),
      height: rows.extent(box.top, box.bottom),
    });
  }
}

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
