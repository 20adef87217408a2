// The only place that makes elements. Strings become text nodes, so no text is ever read as markup.
const SVG = "http://www.w3.org/2000/svg";

// h("td.number", { colspan: 2 }, "text", [more]): the attributes may be left out.
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const isDrawing = tag.startsWith("svg");
  const element = isDrawing
    ? document.createElementNS(SVG, tag.split(":").pop())
    : document.createElement(tag);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  return fill(element, parts);
}

// Children that are false, null or undefined are left out.
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

export const redraw = () => dispatchEvent(new Event("redraw"));

export function save(blob, filename) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

// Gives the element back with these lengths set, such as { top: 24, width: 80 }.
export function placed(element, lengths, unit = "px") {
  for (const [name, length] of Object.entries(lengths)) element.style[name] = `${length}${unit}`;
  return element;
}

// An image that has loaded. It is rejected if the browser cannot show the picture.
export async function imageOf(blob, alt) {
  const image = h("img", { src: URL.createObjectURL(blob), alt, draggable: "false" });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}
