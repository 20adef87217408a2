// What a person has typed, chosen or been shown. It outlives a redraw, until the tab closes or she signs out.
export const memory = new Map();

// Gives the element back with its named fields as they were last left under this key.
export function remembering(key, element) {
  const fields = () => [...element.querySelectorAll("[name]:is(input, select, textarea)")];
  const left = memory.get(key) ?? new Map();
  for (const field of fields()) if (left.has(idOf(field))) restore(field, left.get(idOf(field)));
  const keep = () => memory.set(key, new Map(fields().map((field) => [idOf(field), stateOf(field)])));
  for (const type of ["input", "change"]) element.addEventListener(type, keep);
  return element;
}

export function setFiles(input, files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

const isTicked = (field) => ["radio", "checkbox"].includes(field.type);
const idOf = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);

function stateOf(field) {
  if (field.type === "file") return [...field.files];
  return isTicked(field) ? field.checked : field.value;
}

function restore(field, state) {
  // What she gave must not go along unseen.
  if (String(state) !== String(stateOf(field))) field.closest("details")?.setAttribute("open", "");
  if (field.type === "file") setFiles(field, state);
  else if (isTicked(field)) field.checked = state;
  else field.value = state;
}
