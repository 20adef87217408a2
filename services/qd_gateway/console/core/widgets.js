// The pieces that every page is made of.
import { listed, say } from "./language.js";
import { setFiles } from "./memory.js";
import { withQuery } from "./api.js";
import { fill, h } from "./dom.js";

export const pageLink = (name, query) => withQuery(`#/${name}`, query);
// A tone is good, warn, bad, busy or quiet.
export const badge = (tone, text) => h(`span.badge.${tone}`, text);
export const callout = (tone, ...content) => h(`div.callout.${tone}`, content);
export const failure = (error) => h("div.callout.bad", { role: "alert" }, error.message);
export const empty = (text) => h("p.empty", text);
export const card = (title, ...content) => h("section.card", title && h("h2", title), content);
export const list = (items) =>
  items.length > 0 &&
  h(
    "ul",
    items.map((item) => h("li", item)),
  );
export const fold = (title, ...content) => h("details", h("summary", title), content);
export const field = (label, attributes) => h("label.field", h("span", label), h("input", attributes));

export const heading = (title, subtitle, ...actions) =>
  h("div.heading", h("div", h("h1", title), subtitle && h("p.muted", subtitle)), h("div.row", actions));

export const section = (title, content) => content && [h("h3", title), content];
export const facts = (...items) =>
  items
    .flat()
    .filter(Boolean)
    .map((item) => h("span.fact", item));
export const button = (label, onclick, look = "") => h(`button.${look}`, { type: "button", onclick }, label);
export const choice = (label, attributes) =>
  h("label.choice", h("input", { type: "radio", ...attributes }), label);
export const tick = (label, attributes) =>
  h("label.tick", h("input", { type: "checkbox", ...attributes }), label);

// Each option is [value, label].
export const menu = (label, attributes, options) =>
  h(
    "label.field",
    h("span", label),
    h(
      "select",
      attributes,
      options.map(([value, text]) => h("option", { value }, text)),
    ),
  );

// The attribute of an element that lights these cells of the sheet when it is clicked.
export const citing = (cells) => ({ "data-cells": cells.map(encodeURIComponent).join(" ") });
export const citedBy = (element) => element.dataset.cells.split(" ").filter(Boolean).map(decodeURIComponent);
export const cellLinks = (cells, most = 8) =>
  cells.slice(0, most).map((cell) => h("button.cell-link", { type: "button", ...citing([cell]) }, cell));

// It shows a bar until the promise gives its content, or else what went wrong.
export function awaited(promise) {
  const holder = h("div.stack", h("progress"));
  promise.catch(failure).then((content) => fill(holder, content));
  return holder;
}

// Each column is [title, item => content, class].
export function table(items, columns) {
  const row = (tag, contentOf) =>
    h(
      "tr",
      columns.map((column) => h(`${tag}.${column[2] ?? ""}`, contentOf(column))),
    );
  return h(
    "table.list",
    h(
      "thead",
      row("th", ([title]) => title),
    ),
    h(
      "tbody",
      items.map((item) => row("td", ([, content]) => content(item))),
    ),
  );
}

// `act` gets the values by name, and the FormData for a name that has several.
// While it works the form is busy. What it throws is shown below, unless it was put as a question.
export function form(act, ...content) {
  const problem = h("div.problem");
  const fields = h("fieldset", content);
  async function onsubmit(event) {
    event.preventDefault();
    const data = new FormData(event.target, event.submitter);
    const focused = document.activeElement;
    fill(problem);
    fields.disabled = true;
    try {
      await act(Object.fromEntries(data), data);
    } catch (error) {
      if (!error.isAsked) fill(problem, failure(error)).scrollIntoView({ block: "nearest" });
    } finally {
      fields.disabled = false;
      if (fields.contains(focused)) focused.focus({ preventScroll: true });
    }
  }
  return h("form", { onsubmit }, fields, problem);
}

// It closes when `act` has succeeded.
export function dialog(title, verb, act, ...content) {
  const close = () => box.close();
  const buttons = h("div.row.end.buttons", button(say("console.back"), close), h("button.primary", verb));
  const box = h(
    "dialog",
    { onclose: () => box.remove() },
    h("h2", title),
    form((...given) => act(...given).then(close), content, buttons),
  );
  document.getElementById("page").append(box);
  box.showModal();
}

// A button for a step that should not be taken by a slip of the hand.
// `preview` makes whatever else she should see first.
export const askingButton = (label, consequence, act, preview) =>
  button(label, () => dialog(label, label, act, h("p", consequence), preview?.()));

export function dropZone(name, invitation, { multiple = false, required = true } = {}) {
  const chosen = h("strong", invitation);
  const input = h("input", {
    type: "file",
    name,
    multiple,
    required,
    "aria-label": invitation,
    onchange: showChoice,
  });
  const zone = h(
    "label.drop",
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop,
    },
    chosen,
    h("span.muted", say("console.file_kinds")),
    input,
  );
  function ondrop({ dataTransfer: { files } }) {
    zone.classList.remove("over");
    if (files.length) setFiles(input, multiple ? files : [files[0]]);
  }
  function showChoice() {
    fill(chosen, listed([...input.files].map((file) => file.name)) || invitation);
    zone.classList.toggle("chosen", input.files.length > 0);
  }
  return zone;
}

export const searchField = (label) =>
  h("input.search", {
    type: "search",
    name: "search",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
  });
