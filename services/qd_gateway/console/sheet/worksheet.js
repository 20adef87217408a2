// A worksheet as the console holds it: each cell with the area that it covers, and what became of it.
import { addressOf, cellsIn, holds, spanning } from "./addresses.js";

export class Worksheet {
  // `view` is the gateway's. A corrected cell shows its new text, after the old one struck out.
  constructor(view, corrections) {
    const merges = new Map(
      view.merges.map(([top, left, bottom, right]) => [addressOf(top, left), { bottom, right }]),
    );
    this.name = view.name;
    // How cells and marks name it.
    this.reference = view.name === view.worksheets[0] ? "" : view.name;
    this.isPage = view.pages.includes(view.name);
    this.cells = view.cells.map((fields) => {
      const [top, left, text, struck, hidden, comment, fault, , , bold, , , box] = fields;
      const address = addressOf(top, left);
      const { bottom = top, right = left } = merges.get(address) ?? {};
      const use = view.ledger[address];
      return {
        address,
        top,
        left,
        bottom,
        right,
        text: text.trim() || fault,
        struck,
        hidden,
        comment,
        bold,
        box,
        use,
      };
    });
    this.byAddress = new Map(this.cells.map((cell) => [cell.address, cell]));
    this.area = this.cells.length ? this.cells.reduce(spanning) : null;
    for (const { cell: source, was, text } of corrections) {
      const cell = this.cellNamed(cellsIn(source)[0]);
      if (cell) Object.assign(cell, { struck: was, text });
    }
  }

  // The cell of `B4` or `Terms!B4`, if it is on this worksheet.
  cellNamed(name) {
    const prefix = [`${this.name}!`, this.reference ? null : ""].find(
      (one) => one !== null && name.startsWith(one),
    );
    return prefix === undefined ? undefined : this.byAddress.get(name.slice(prefix.length));
  }

  // The one cell that this area is, which may be an empty one. A range of several has none.
  cellOver(area) {
    const address = addressOf(area.top, area.left);
    const cell = this.byAddress.get(address) ?? {
      ...area,
      bottom: area.top,
      right: area.left,
      address,
      text: "",
    };
    return holds(cell, { top: area.bottom, left: area.right }) ? cell : undefined;
  }
}
