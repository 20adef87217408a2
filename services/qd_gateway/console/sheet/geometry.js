// Where each cell is drawn. Sizes are estimated from the text, so a long worksheet is laid out unseen.
const [WIDE_LETTER, NARROW_LETTER, LINE, PADDING] = [12.5, 7.2, 18, 11];
const [NARROWEST, WIDEST, ROW_PADDING, MOST_LINES] = [44, 168, 7, 40];
// Texts longer than this take two or three lines, if all columns then fit the pane.
const SHORT_TEXT = 58;
// A note across a wide table wraps here, so that it is read without scrolling.
export const LONGEST_LINE = 560;

// The rows or the columns that hold something. Empty ones are left out, and the others keep their numbers.
class Axis {
  constructor(numbers, size) {
    this.numbers = [...new Set(numbers)].sort((one, other) => one - other);
    this.sizes = this.numbers.map(() => size);
  }

  // The index of the last row or column whose number is at most this.
  indexOf = (number) => lastAtMost(this.numbers, number);
  indexAt = (offset) => Math.min(lastAtMost(this.edges, offset), this.numbers.length - 1);
  extent = (first, last) => this.edges[last + 1] - this.edges[first];

  // Makes these rows or columns at least this large together.
  stretch(first, last, size) {
    const lacking = size - sum(this.sizes.slice(first, last + 1));
    for (let index = first; lacking > 0 && index <= last; index++)
      this.sizes[index] += Math.ceil(lacking / (last - first + 1));
  }

  settle() {
    let edge = 0;
    this.edges = [0, ...this.sizes.map((size) => (edge += size))];
    this.length = edge;
  }
}

// Gives the two axes, and a box for each cell: its first and last row and column, as indexes of the axes.
export function geometryOf(cells, leastWidth) {
  const rows = new Axis(
    cells.map((cell) => cell.top),
    LINE + ROW_PADDING,
  );
  const columns = new Axis(
    cells.map((cell) => cell.left),
    NARROWEST,
  );
  const boxes = cells.map((cell) => ({
    cell,
    top: rows.indexOf(cell.top),
    left: columns.indexOf(cell.left),
    bottom: rows.indexOf(cell.bottom),
    right: columns.indexOf(cell.right),
    lines: `${cell.struck}${cell.text}`.split("\n").map(widthOf),
  }));
  spillNotes(boxes, columns.numbers.length - 1);
  const longest = columns.numbers.map(() => 0);
  for (const { left, right, lines } of boxes)
    if (left === right) longest[left] = Math.max(longest[left], ...lines);
  const tries = [1, 2, 3].map((lineCount) => longest.map((width) => columnWidth(width, lineCount)));
  columns.sizes = tries.find((sizes) => sum(sizes) <= leastWidth) ?? tries[0];
  columns.stretch(0, columns.numbers.length - 1, leastWidth - columns.numbers.length);
  columns.settle();
  for (const { top, left, bottom, right, lines } of boxes) {
    const room = Math.min(columns.extent(left, right), LONGEST_LINE, leastWidth) - PADDING;
    const count = sum(lines.map((width) => linesNeeded(width, room)));
    if (count > 1) rows.stretch(top, bottom, Math.min(count, MOST_LINES) * LINE + ROW_PADDING);
  }
  rows.settle();
  return { rows, columns, boxes };
}

// As in Excel, a long text that is alone in its row runs on over the empty cells to its right.
function spillNotes(boxes, lastColumn) {
  let lowest = -1;
  boxes.forEach((box, index) => {
    const isAlone = lowest < box.top && !(boxes[index + 1]?.top <= box.bottom);
    if (isAlone && Math.max(...box.lines) > WIDEST - PADDING) box.right = lastColumn;
    lowest = Math.max(lowest, box.bottom);
  });
}

function columnWidth(textWidth, lineCount) {
  const wrapped = Math.max(SHORT_TEXT, Math.ceil(textWidth / lineCount + WIDE_LETTER));
  return Math.max(NARROWEST, Math.min(WIDEST, Math.min(textWidth, wrapped) + PADDING));
}

// A line that is broken seldom fills its room, so a letter's width is taken off it.
const linesNeeded = (width, room) => (width <= room ? 1 : Math.ceil(width / (room - WIDE_LETTER)));

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function widthOf(line) {
  let width = 0;
  for (const letter of line) width += letter > "\u2000" ? WIDE_LETTER : NARROW_LETTER;
  return Math.ceil(width);
}

function lastAtMost(ascending, limit) {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (ascending[middle] <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
