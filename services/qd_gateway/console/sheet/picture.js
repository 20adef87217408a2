// The page or picture that a worksheet was made from, with a box over each cell.
import { h, placed } from "../core/dom.js";

export class PageView {
  #boxes;
  #looksOf;

  // `image` is the page's element, and `looksOf` gives a cell's classes.
  constructor(image, worksheet, looksOf) {
    this.#looksOf = looksOf;
    this.#boxes = new Map(worksheet.cells.filter((cell) => cell.box).map((cell) => [cell, boxOf(cell)]));
    this.element = h("div.page-view", image, [...this.#boxes.values()]);
    this.restyle();
  }

  // The whole page is drawn at once.
  draw() {}

  restyle() {
    for (const [cell, box] of this.#boxes) box.className = this.#looksOf(cell).filter(Boolean).join(" ");
  }

  // The cell that is nearest to a pointer.
  areaAt({ clientX, clientY }) {
    const page = this.element.getBoundingClientRect();
    const [x, y] = [(clientX - page.left) / page.width, (clientY - page.top) / page.height];
    const distance = ({ box: [left, top, right, bottom] }) =>
      Math.hypot(
        Math.max(left - x, 0, x - right) * page.width,
        Math.max(top - y, 0, y - bottom) * page.height,
      );
    return [...this.#boxes.keys()].reduce((one, other) => (distance(other) < distance(one) ? other : one));
  }

  reveal(cell) {
    this.#boxes.get(cell)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

function boxOf({ address, text, box: [left, top, right, bottom] }) {
  const shares = {
    left: left * 100,
    top: top * 100,
    width: (right - left) * 100,
    height: (bottom - top) * 100,
  };
  return placed(h("div", { "data-address": address, title: `${address}  ${text}` }), shares, "%");
}
