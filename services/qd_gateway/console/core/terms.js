// Words for the names that records carry. A name that has none, such as `3kg`, is shown as it is.
import { isWorded, say } from "./language.js";

function worded(group, name) {
  const code = `terms.${group}_${name.replaceAll(" ", "_")}`;
  return isWorded(code) ? say(code) : name;
}

export const fieldName = (field) => worded("field", field);
export const optionName = (option) => worded("option", option);
export const flagName = (flag) => worded("flag", flag);

// A fee or a charge. The usual ones, and those of notices, have the same name on every sheet.
export function chargeName(name) {
  if (name.startsWith("notice ")) return say("wording.notice", { id: name.slice("notice ".length) });
  return ["fuel", "tax", "discount"].includes(name) ? say(`wording.${name}`) : name;
}
