// Every page works without this file. It adds copying, the theme switch, live
// approvals, and forms that keep what was typed when bosun refuses them.
"use strict";

const root = document.documentElement;
const inline = { "Bosun-Inline": "1" };
// Only for the dashboard's own answers, which the server has escaped.
const parse = (html) => new DOMParser().parseFromString(html, "text/html").body;

root.classList.add("js");
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-back]")) history.back();
  if (button?.matches("[data-theme-switch]")) {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.bosunTheme = root.dataset.theme = dark ? "light" : "dark";
  }
  if (button?.matches("[data-copy]")) {
    getSelection().selectAllChildren(button.previousElementSibling);
    // Over plain HTTP to another machine, browsers have no navigator.clipboard.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (!form.matches("[data-inline]")) return;
  event.preventDefault();
  const answer = form.querySelector("[data-answer]");
  answer.replaceChildren();
  try {
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const response = await fetch(form.action, { method: "POST", body, headers: inline });
    if (response.status === 204) return location.assign(response.headers.get("Location"));
    answer.replaceChildren(...parse(await response.text()).childNodes);
  } catch {
    answer.replaceChildren(...parse('<p class="notice bad" role="alert">bosun did not answer. Check that it is running.</p>').childNodes);
  }
  form.ariaBusy = null;
  answer.scrollIntoView({ block: "nearest" });
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

// A form with data-follow redraws one part of its page as it is changed.
let asked;
document.addEventListener("change", async ({ target: { form } }) => {
  if (!form?.dataset.follow) return;
  const address = (asked = `${form.action}?${new URLSearchParams(new FormData(form))}`);
  const page = parse(await (await fetch(address, { headers: inline })).text());
  if (address !== asked) return;
  document.getElementById(form.dataset.follow).replaceChildren(...(page.querySelector(`#${form.dataset.follow}`) ?? page).childNodes);
});

// Questions are only added at the end or greyed out, so that none moves under a finger.
function showQuestions(waiting) {
  const badge = document.getElementById("waiting");
  badge.hidden = waiting.length === 0;
  for (const count of [badge, ...document.querySelectorAll("[data-waiting]")]) count.textContent = waiting.length;
  document.title = (waiting.length ? `(${waiting.length}) ` : "") + document.title.replace(/^\(\d+\) /, "");
  const list = document.getElementById("questions");
  if (!list) return;
  for (const shown of list.children) shown.inert = !waiting.some(({ id }) => id === shown.id);
  list.append(...waiting.filter(({ id }) => !document.getElementById(id)));
}

async function watchApprovals() {
  try {
    const response = await fetch(`${root.dataset.base}/approvals/live`, { headers: inline });
    if (response.status === 401) return location.assign(`${root.dataset.base}/signin`);
    if (response.ok) showQuestions([...parse(await response.text()).children]);
    root.classList.toggle("offline", !response.ok);
  } catch {
    root.classList.add("offline");
  }
  setTimeout(watchApprovals, document.hidden ? 15000 : 2000);
}
addEventListener("DOMContentLoaded", () => document.getElementById("waiting") && watchApprovals());

// Last, since a browser that blocks storage throws here.
if (localStorage.bosunTheme) root.dataset.theme = localStorage.bosunTheme;
