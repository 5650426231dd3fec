// Makes the Copy buttons of an entry's page work.

import { copyText } from "../html/script/clipboard.js";

for (const control of document.querySelectorAll("button.copy")) {
  if (!(control instanceof HTMLElement)) continue;
  control.addEventListener("click", () => {
    // The button holds the exact text, as JSON, if that differs from what its box shows.
    const { exact } = control.dataset;
    const shown = control.closest(".listing")?.querySelector("pre")?.textContent ?? "";
    void copyText(exact === undefined ? shown : JSON.parse(exact), control);
  });
}
