// Selection, the keyboard and in-place editors. Every change is still a plain form.
const all = (selector) => [...document.querySelectorAll(selector)];
const ticks = all('input[form="bulk"]');
const cards = all("[data-entry]");
const selectAll = document.querySelector("[data-select-all]");
const PLACE = `place:${location.pathname}${location.search}`;

function showSelection() {
  const count = ticks.filter((tick) => tick.checked).length;
  selectAll.checked = count === ticks.length;
  selectAll.indeterminate = count > 0 && count < ticks.length;
  document.querySelector("[data-selected]").textContent = count ? `${count} selected` : "Select all";
  for (const button of all("[data-bulk]")) button.disabled = !count;
}

if (selectAll) {
  selectAll.addEventListener("change", () => {
    for (const tick of ticks) tick.checked = selectAll.checked;
  });
  document.addEventListener("change", showSelection);
  showSelection();
}

for (const opener of all("[data-opens]")) {
  const editor = document.getElementById(opener.dataset.opens);
  opener.addEventListener("click", () => {
    editor.hidden = false;
    editor.querySelector("textarea, input:not([type=hidden])").focus();
  });
  editor.addEventListener("reset", () => {
    editor.hidden = true;
    opener.focus();
  });
}

const currentCard = () => document.activeElement.closest("[data-entry]");

function moveTo(position) {
  const card = cards[Math.max(0, Math.min(position, cards.length - 1))];
  card.focus({ preventScroll: true });
  if (position > 0) card.scrollIntoView({ block: "nearest" });
  else scrollTo(0, 0);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  // A second press would be refused as a conflict with the first.
  const isRepeat = document.body.ariaBusy === "true";
  if (isRepeat || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
    return;
  }
  document.body.ariaBusy = "true";
  sessionStorage.setItem(PLACE, cards.indexOf(form.closest("[data-entry]")));
});
addEventListener("pageshow", () => (document.body.ariaBusy = null));
window.navigation?.addEventListener("navigateerror", () => (document.body.ariaBusy = null));

function press(selector, scope = currentCard()) {
  const control = scope?.querySelector(selector);
  // An open editor hides the verdicts, which would act on the old wording.
  if (control?.checkVisibility()) control.click();
}

const REVIEW_KEYS = {
  j: () => moveTo(cards.indexOf(currentCard()) + 1),
  k: () => moveTo(cards.indexOf(currentCard()) - 1),
  a: (shift) => (shift ? press("[data-bulk=approve]", document) : press("[data-act=approve]")),
  r: (shift) => (shift ? press("[data-bulk=reject]", document) : press("[data-act=reject]")),
  x: (shift) => (shift ? selectAll.click() : press('input[form="bulk"]')),
  e: () => press("[data-act=edit]"),
};

document.addEventListener("keydown", (event) => {
  const field = event.target.closest("textarea, select, input:not([type=checkbox])");
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  const key = event.key.toLowerCase();
  if (field) {
    if (key === "enter" && isChord && field.matches("textarea")) field.form.requestSubmit();
    if (key === "escape") field.form.querySelector("[type=reset]")?.click();
  } else if (cards.length && !isChord && Object.hasOwn(REVIEW_KEYS, key)) {
    event.preventDefault();
    // A key that is held down must not decide entries that nobody has read.
    if (!event.repeat || "jk".includes(key)) REVIEW_KEYS[key](event.shiftKey);
  }
});

if (cards.length) {
  // After a decision, the entry that took its place is the current one.
  moveTo(Number(sessionStorage.getItem(PLACE)));
  sessionStorage.removeItem(PLACE);
}
