// Sends the forms whose work may take long, and shows their progress and their answers. forms.py describes the stream.

const SERVER_GONE = "lexiscope does not answer. Start it again with `lexiscope serve`, and then try again. " +
  "If you have changed a file since you chose it, choose it again.";

const byId = (id) => document.getElementById(id);

/** Yield each line of a response as it arrives, read as JSON. */
async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Send a form, and give the event that ends its answer. */
async function outcomeOf(form, signal) {
  const files = [...form.querySelectorAll("[type=file]")].filter((input) => input.files.length);
  const limit = Number(form.dataset.mostMegabytes);
  const tooLarge = { problem: `That is over the limit of ${limit} MB. Leave out the columns that are not needed.` };
  if (files.reduce((bytes, input) => bytes + input.files[0].size, 0) > limit * 2 ** 20) {
    return { ...tooLarge, field: files.at(-1).name };
  }
  const response = await fetch(location.pathname, { method: "POST", body: new FormData(form), signal });
  if (!response.ok) return response.status === 413 ? tooLarge : { problem: await response.text() };
  for await (const event of eventsOf(response)) {
    if (!("share" in event)) return event;
    if (event.share > 0) byId("working").querySelector("progress").value = event.share;
  }
  return { problem: SERVER_GONE };
}

function showProblem(form, { problem, field, options }) {
  const input = field && form.querySelector(`[name="${CSS.escape(field)}"]`);
  const message = Object.assign(document.createElement("p"), { id: "problem", className: "problem", tabIndex: -1 });
  message.textContent = problem;
  message.role = "alert";
  if (options) message.append(buttonThatAccepts(form, options));
  (input?.closest(".field") ?? form.querySelector(".actions")).append(message);
  message.closest("details")?.setAttribute("open", "");
  input?.setAttribute("aria-invalid", "true");
  input?.setAttribute("aria-errormessage", "problem");
  message.focus();
}

/** Make a button that sends the form again, with the options that a message advises. */
function buttonThatAccepts(form, options) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Yes, read it so" });
  button.addEventListener("click", () => {
    const input = byId("options");
    input.value = `${input.value} ${options}`.trim();
    input.closest("details").open = true;
    form.requestSubmit();
  });
  return button;
}

async function showAnswer(html) {
  const answer = document.createElement("template");
  answer.innerHTML = html; // the server has escaped all text
  // Browsers refuse to download a long data: address.
  for (const link of answer.content.querySelectorAll("a[download]")) {
    link.href = URL.createObjectURL(await (await fetch(link.getAttribute("href"))).blob());
  }
  byId("answer").replaceChildren(answer.content);
  byId("answer").focus({ preventScroll: true });
  byId("answer").scrollIntoView();
}

function clearOutcome(form) {
  byId("problem")?.remove();
  form.querySelectorAll("[aria-invalid]").forEach((input) => input.removeAttribute("aria-invalid"));
  byId("answer").querySelectorAll("a[download]").forEach((link) => URL.revokeObjectURL(link.href));
  byId("answer").replaceChildren();
}

async function submit(form) {
  const button = form.querySelector("[type=submit]");
  const request = new AbortController();
  clearOutcome(form);
  button.disabled = true;
  byId("working").hidden = false;
  byId("working").querySelector("progress").removeAttribute("value");
  byId("cancel").onclick = () => request.abort();
  byId("cancel").focus();
  const outcome = await outcomeOf(form, request.signal).catch(() => ({ problem: SERVER_GONE }));
  button.disabled = false;
  byId("working").hidden = true;
  if (request.signal.aborted) button.focus();
  else if (outcome.html) await showAnswer(outcome.html);
  else showProblem(form, outcome);
}

/** Give a newly chosen factor its usual levels, and stop matching on it. */
function suggestLevels(select) {
  const { levels, description } = select.selectedOptions[0].dataset;
  const texts = JSON.parse(levels).flat();
  select.closest(".factor").querySelectorAll("input").forEach((input, place) => (input.value = texts[place] ?? ""));
  byId(`${select.id}-hint`).textContent = description;
  for (const box of select.form.querySelectorAll("[name=match]")) box.checked &&= box.value !== select.value;
}

for (const form of document.querySelectorAll("form[method=post]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(form);
  });
}
for (const select of document.querySelectorAll(".factor select")) {
  select.addEventListener("change", () => suggestLevels(select));
}
for (const button of document.querySelectorAll("[data-clears]")) {
  const input = byId(button.dataset.clears);
  button.hidden = !input.value;
  input.addEventListener("change", () => (button.hidden = !input.value));
  button.addEventListener("click", () => {
    input.value = "";
    button.hidden = true;
    input.focus();
  });
}
// A look-up that has to load a model takes some seconds.
for (const form of document.querySelectorAll("form.question")) {
  form.addEventListener("submit", () => form.setAttribute("aria-busy", "true"));
  addEventListener("pageshow", () => form.removeAttribute("aria-busy"));
}
