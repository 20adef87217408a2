// The console's words, from the catalogue that the gateway serves. The gateway words its own replies.
const KEY = "quotedispatch.language";

let templates = {};
let loaded;

export const language = () =>
  (localStorage.getItem(KEY) ?? navigator.language).startsWith("zh") ? "zh" : "en";
export const isChinese = () => language() === "zh";
export const switchLanguage = () => localStorage.setItem(KEY, isChinese() ? "en" : "zh");

export async function loadCatalogue() {
  const wanted = language();
  if (wanted === loaded) return;
  const response = await fetch(`catalogue?language=${wanted}`);
  [templates, loaded] = [await response.json(), wanted];
}

export const isWorded = (code) => Object.hasOwn(templates, code);

// say("console.round", { number: 2 }). As in Python, `{count:,}` groups the digits and a list is joined.
export const say = (code, values = {}) =>
  templates[code].replace(/\{(\w+)(:,)?\}/g, (_, name, isGrouped) =>
    isGrouped ? values[name].toLocaleString("en") : listed([values[name]].flat()),
  );

export const listed = (items) => items.join(isChinese() ? "、" : ", ");
