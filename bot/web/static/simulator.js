// The page works without this. With it, a turn keeps the keyboard open and the page where it was.
const form = document.querySelector("form.simulator");
const byId = (id) => document.getElementById(id);
let turns = Promise.resolve();

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button === undefined) return; // an old browser: let it post the form
  event.preventDefault();
  const choice = button && button.name ? { [button.name]: button.value } : null;
  const text = choice ? "" : form.elements.text.value;
  if (!choice) form.elements.text.value = "";
  // One at a time, since each turn carries on from the page that the last one left.
  turns = turns.then(() => takeTurn(choice || { text })).catch(() => {
    form.elements.text.value = form.elements.text.value || text;
    byId("trouble").hidden = false;
  });
});

async function takeTurn(fields) {
  const body = new URLSearchParams(new FormData(form));
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const response = await fetch("/", { method: "POST", body });
  if (response.redirected || response.status === 403) return location.reload(); // the login has changed
  if (!response.ok) throw new Error(response.statusText);

  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const losesFocus = document.activeElement.closest("[data-changes]");
  for (const part of page.querySelectorAll("[data-changes]")) byId(part.id).replaceWith(part);
  byId("trouble").hidden = true;
  if (losesFocus) byId("screen").focus({ preventScroll: true });
  if (!fields.text) byId("phone").scrollIntoView({ block: "nearest" });

  const reply = [...document.querySelectorAll(".ours .said")].pop();
  byId("spoken").lang = reply ? reply.lang : "en";
  byId("spoken").textContent = reply ? reply.textContent : "";
}
