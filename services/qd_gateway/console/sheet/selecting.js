// Selecting an area as in a spreadsheet: click, drag, or click with Shift.
import { spanning } from "./addresses.js";

// `areaAt` gives the area under a pointer. `onSelect` gets each area on the way, and whether it is the last.
export function listenForSelections(scroller, areaAt, onSelect) {
  let anchor;
  let selected;
  let isDragging = false;
  let takesLines;

  function start(event) {
    const isOnContent = event.target.closest(".sheet, .page-view");
    if (event.button !== 0 || !isOnContent) return;
    takesLines = !event.target.closest(".cells");
    const area = areaAt(event, { takesLines });
    if (!event.shiftKey || !anchor) anchor = area;
    isDragging = true;
    onSelect((selected = spanning(anchor, area)), false);
  }

  function drag(event) {
    if (!isDragging) return;
    const frame = scroller.getBoundingClientRect();
    const past = (at, low, high) => Math.min(0, at - low) + Math.max(0, at - high);
    scroller.scrollBy(
      past(event.clientX, frame.left, frame.right),
      past(event.clientY, frame.top, frame.bottom),
    );
    onSelect((selected = spanning(anchor, areaAt(event, { takesLines }))), false);
  }

  function end() {
    if (isDragging) onSelect(selected, true);
    isDragging = false;
  }

  scroller.addEventListener("pointerdown", start);
  scroller.addEventListener("pointermove", (event) => {
    // Captured only once it moves, so that a finger still scrolls and a click keeps its target.
    if (isDragging && event.pointerType === "mouse") scroller.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") drag(event);
  });
  scroller.addEventListener("pointerup", end);
  scroller.addEventListener("pointercancel", () => (isDragging = false));
}
