// Calls to the gateway. The token stays in this origin's storage, which no other site or port can read.
import { language, say } from "./language.js";
import { redraw } from "./dom.js";

const KEY = "quotedispatch.token";
const RETRY_MS = 1500;

export let holder = null;
export const mayChange = () => holder?.role === "operator";

export async function signIn(token) {
  token ??= localStorage.getItem(KEY);
  if (!token) return;
  const headers = { Authorization: `Bearer ${token.replace(/[^!-~]/g, "")}` };
  const grant = await (await send("sign-in", { method: "POST", headers })).json();
  localStorage.setItem(KEY, grant.token);
  holder = { name: grant.name, role: grant.role };
}

export function signOut() {
  localStorage.removeItem(KEY);
  holder = null;
  redraw();
}

export const get = async (path, query) => (await send(withQuery(path, query))).json();
export const getFile = async (path, query) => (await send(withQuery(path, query))).blob();
export const runPath = (run, ...rest) => ["runs", run, ...rest].map(encodeURIComponent).join("/");

// The body is a FormData, a value to send as JSON, or nothing.
export async function post(path, body, query) {
  const isJson = body && !(body instanceof FormData);
  const request = isJson
    ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }
    : { body };
  return (await send(withQuery(path, query), { method: "POST", ...request })).json();
}

export const withQuery = (path, query = {}) =>
  `${path}?${new URLSearchParams(entriesOf(query))}`.replace(/\?$/, "");

export function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of entriesOf(fields)) form.append(name, value);
  return form;
}

// A run's events past `after`, until it ends or asks. A stream that is cut goes on from its last event.
export async function* events(run, after, signal) {
  while (!signal.aborted) {
    try {
      const response = await send(runPath(run, "events"), { headers: { "Last-Event-ID": after }, signal });
      for await (const line of linesOf(response)) {
        if (line === ": at rest") return;
        if (!line.startsWith("data:")) continue;
        const event = JSON.parse(line.slice("data:".length));
        after = event.seq;
        yield event;
      }
    } catch (error) {
      if (error.status < 500) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

// A refusal is thrown as an Error with its status and the fields of the gateway's Problem.
async function send(path, request = {}) {
  const headers = {
    Authorization: `Bearer ${localStorage.getItem(KEY)}`,
    "Accept-Language": language(),
    ...request.headers,
  };
  const response = await fetch(path, { ...request, headers }).catch(() => {
    // A browser also refuses to send a file that was moved or saved again after it was chosen.
    throw new Error(
      request.body instanceof FormData ? say("console.file_not_sent") : say("console.unreachable"),
    );
  });
  if (response.ok) return response;
  if (response.status === 401 && holder && path !== "sign-in") signOut();
  const problem = await response
    .json()
    .catch(() => ({ message: `${response.status} ${response.statusText}` }));
  throw Object.assign(new Error(), problem, { status: response.status });
}

function entriesOf(fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return pairs.filter(([, value]) => value != null && value !== "");
}
