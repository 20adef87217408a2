// Amounts drawn as bars on one scale.
import { h } from "../core/dom.js";

// Gives a function that draws a bar of [amount, tone] pieces, on which `largest` fills the width.
export const barsUpTo =
  (largest) =>
  (...pieces) =>
    h(
      "div.bar",
      pieces
        .filter(([amount]) => Number(amount))
        .map(([amount, tone]) => {
          const piece = h(`span.${tone}`);
          piece.style.width = `${(100 * Math.abs(amount)) / largest}%`;
          return piece;
        }),
    );

export const largestOf = (amounts) => Math.max(...amounts.map(Math.abs));
