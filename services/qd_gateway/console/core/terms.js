// Words for the names that records carry. A name that has none, such as `3kg`, is shown as it is.
import { isWorded, say } from "./language.js";

function worded(group, name) {
  const code = `terms.${group}_${name.replaceAll(" ", "_")}`;
  return isWorded(code) ? say(code) : name;
}

export const fieldName = (field) => worded("field", field);
export const optionName = (option) => worded("option", option);
export const flagName = (flag) => worded("flag", flag);
