// Copies text to the clipboard. Entries' pages include this module too, so it imports nothing.

/** How long a Copy button shows its outcome, in milliseconds. */
const OUTCOME_SHOWN = 2000;

/**
 * Copies text by answering a copy event, for pages served over plain HTTP, which have no
 * `navigator.clipboard`.
 * @param {string} text
 * @returns {boolean} whether the browser allowed it
 */
function copyByEvent(text) {
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

/**
 * Copies text, and says on the button that was pressed whether that worked.
 * @param {string} text
 * @param {HTMLElement} control
 */
export async function copyText(text, control) {
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    isCopied = copyByEvent(text);
  }
  control.textContent = isCopied ? "Copied" : "Failed";
  setTimeout(() => (control.textContent = "Copy"), OUTCOME_SHOWN);
}
