// The console's words, from the catalogue that the gateway serves. The gateway words its own replies.
import { redraw } from "./dom.js";

const KEY = "quotedispatch.language";

let templates = {};
let loaded;

const wanted = () => ((localStorage.getItem(KEY) ?? navigator.language).startsWith("zh") ? "zh" : "en");
export const language = () => loaded;
export const isChinese = () => loaded === "zh";

export function switchLanguage() {
  localStorage.setItem(KEY, isChinese() ? "en" : "zh");
  redraw();
}

export async function loadCatalogue() {
  const asked = wanted();
  if (asked === loaded) return;
  const response = await fetch(`catalogue?language=${asked}`);
  [templates, loaded] = [await response.json(), asked];
}

export const isWorded = (code) => Object.hasOwn(templates, code);

// say("console.round", { number: 2 }). As in Python, `{count:,}` groups the digits and a list is joined.
export const say = (code, values = {}) =>
  templates[code].replace(/\{(\w+)(:,)?\}/g, (_, name, isGrouped) =>
    isGrouped ? values[name].toLocaleString("en") : listed([values[name]].flat()),
  );

export const listed = (items) => items.join(isChinese() ? "、" : ", ");
