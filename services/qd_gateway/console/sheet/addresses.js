// Addresses of cells and areas, as the gateway writes them.
const CELL_IN_A_SOURCE = /(?:'((?:[^']|'')+)'!|([\p{L}\p{N}_]+)!)?\b([A-Z]{1,3}\d+)\b/gu;
const NO_CELL = /^(answer|convention|option|picture|setting):/;

export const letters = (column) =>
  column ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";
export const addressOf = (row, column) => `${letters(column)}${row}`;
export const onWorksheet = (worksheet, address) => (worksheet ? `${worksheet}!${address}` : address);

// `Terms!A3` as its worksheet and its address there. The worksheet is empty for the product's own.
export function split(cell) {
  const at = cell.lastIndexOf("!");
  return { worksheet: cell.slice(0, Math.max(at, 0)), address: cell.slice(at + 1) };
}

// The cells of a source such as `C4*'page 2'!B20#1`.
export const cellsIn = (source = "") =>
  NO_CELL.test(source)
    ? []
    : [...source.matchAll(CELL_IN_A_SOURCE)].map(([, quoted, plain, address]) =>
        onWorksheet(quoted?.replaceAll("''", "'") ?? plain, address),
      );

// The smallest area that holds both of these.
export const spanning = (one, other) => ({
  top: Math.min(one.top, other.top),
  left: Math.min(one.left, other.left),
  bottom: Math.max(one.bottom, other.bottom),
  right: Math.max(one.right, other.right),
});

export const holds = (area, { top, left }) =>
  area.top <= top && top <= area.bottom && area.left <= left && left <= area.right;

export function areaName({ top, left, bottom, right }) {
  const [first, last] = [addressOf(top, left), addressOf(bottom, right)];
  return first === last ? first : `${first}:${last}`;
}

// The area of `B4` or `B4:D9`, or null for any other text.
export function areaNamed(text) {
  const corners = text
    .normalize("NFKC")
    .toUpperCase()
    .split(":")
    .map((part) => part.trim().match(/^([A-Z]{1,3})([1-9]\d*)$/));
  if (corners.length > 2 || corners.includes(null)) return null;
  const areas = corners.map(([, name, digits]) => {
    const column = [...name].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
    return { top: Number(digits), left: column, bottom: Number(digits), right: column };
  });
  return areas.reduce(spanning);
}
