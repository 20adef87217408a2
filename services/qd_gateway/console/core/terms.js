// Words for the names that records carry. A name that has none, such as `3kg`, is shown as it is.
import { isWorded, say } from "./language.js";

function worded(group, name) {
  const code = `terms.${group}_${name.replaceAll(" ", "_")}`;
  return isWorded(code) ? say(code) : name;
}

// A row's field, or the reason why a note sets no price.
export const termName = (term) => worded("term", term);
export const optionName = (option) => worded("option", option);
export const flagName = (flag) => worded("flag", flag);
