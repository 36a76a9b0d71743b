// Talking to the server. A failure becomes an Error with a line for the user.

async function post(path, options) {
  let response;
  try {
    response = await fetch(location.origin + path, { method: "POST", ...options });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw Object.assign(new Error("The server does not answer. Check that it is still running."), { passing: true });
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const message = detail ?? `The server answered with error ${response.status}.`;
  throw Object.assign(new Error(message), { passing: response.status === 429 });
}

/** Each line of a response as it arrives, parsed as JSON. It ends early if the connection is lost. */
async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
