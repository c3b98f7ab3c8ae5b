// Every page works without this. It adds the time spent reading, the place within a chapter, and quiet progress.
"use strict";

const IDLE_MS = 5 * 60 * 1000; // a page left open on a desk is not being read
const find = (selector) => document.querySelector(selector);
const isVisible = () => document.visibilityState === "visible";

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // the browser forbids it, or it is full
  }
}
const recall = (key) => Number(withStorage((storage) => storage.getItem(key))) || 0;
const keep = (key, value) => withStorage((storage) => storage.setItem(key, value));

function keepPlace(article) {
  const key = `${article.dataset.memory}:place`;
  const line = document.body.appendChild(Object.assign(document.createElement("div"), { className: "through" }));
  const draw = () => {
    const length = article.offsetTop + article.offsetHeight - innerHeight;
    line.style.transform = `scaleX(${length > 0 ? Math.min(scrollY / length, 1) : 0})`;
  };
  if (!location.hash) scrollTo(0, recall(key) * article.offsetHeight);
  draw();
  addEventListener("scroll", () => (draw(), keep(key, scrollY / article.offsetHeight)), { passive: true });
  find("[name=next]")?.addEventListener("click", () => keep(key, 0)); // a finished chapter opens at its top
}

function timeReading(article, form) {
  const key = `${article.dataset.memory}:dwell`;
  let total = recall(key), sent = total, since = isVisible() ? performance.now() : null;
  const count = () => {
    const now = performance.now();
    if (since !== null) total += Math.min(now - since, IDLE_MS) / 1000;
    since = isVisible() ? now : null;
  };
  const report = () => {
    count();
    if (total - sent < 1) return;
    keep(key, (sent = total));
    navigator.sendBeacon(article.dataset.dwell, new URLSearchParams({ csrf: form.csrf.value, dwell: total.toFixed(1) }));
  };
  for (const sign of ["scroll", "keydown", "pointerdown"]) addEventListener(sign, count, { passive: true });
  document.addEventListener("visibilitychange", report);
  addEventListener("pagehide", report);
  form.addEventListener("submit", () => {
    count();
    keep(key, (sent = total));
    form.dwell.value = total.toFixed(1);
  });
}

function awaitChapter(status) {
  const began = Date.now();
  const say = (text) => status.textContent === text || (status.textContent = text);
  const ask = async () => {
    const waited = Date.now() - began;
    try {
      if (isVisible()) { // a chapter counts as read once it is opened
        const reply = await fetch(status.dataset.progress);
        if (reply.status < 500 && !(reply.ok && (await reply.json()).writing)) return location.reload();
        if (waited > 20000) say(`Still writing, after ${waited < 120000 ? "a little while" : `${Math.floor(waited / 60000)} minutes`}.`);
      }
    } catch {
      say("The connection is lost. Still trying.");
    }
    setTimeout(ask, Math.min(300 + waited / 5, 3000));
  };
  setTimeout(ask, 300);
}

function changeLookInPlace(form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { name, value } = event.submitter;
    document.documentElement.dataset[name] = value;
    for (const button of form.elements[name]) button.setAttribute("aria-pressed", button.value === value);
    const body = new URLSearchParams({ csrf: form.csrf.value, [name]: value });
    fetch(form.action, { method: "POST", body, redirect: "manual", keepalive: true });
  });
  const menu = form.parentElement;
  addEventListener("click", (event) => menu.contains(event.target) || (menu.open = false));
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.firstElementChild.focus();
  });
}

function forget(prefix) {
  withStorage((storage) => Object.keys(storage).forEach((key) => key.startsWith(prefix) && storage.removeItem(key)));
}

if (find("[data-memory]")) keepPlace(find("[data-memory]"));
if (find("[data-dwell]")) timeReading(find("[data-dwell]"), find("#feedback"));
if (find("[data-progress]")) awaitChapter(find("[data-progress]"));
if (find(".look form")) changeLookInPlace(find(".look form"));
if (find("[data-erased]")) forget(find("[data-erased]").dataset.erased);
