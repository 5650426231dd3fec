// Decides whether a key is the replay's or belongs to the control that has the focus.

/** @import { Viewer } from "./viewer.js" */

/**
 * Whether a key belongs to the control that has the focus. A control that was clicked keeps the
 * focus, but only one that was reached with Tab wants keys.
 * @param {Element} control
 * @param {string} key
 * @param {boolean} wasTabbedTo
 */
function wantsKey(control, key, wasTabbedTo) {
  if (control.matches("[type=search]")) return true;
  const scrollers = "pre, .scroll, .dialogue";
  const pressables = "button, select, summary, [type=checkbox]";
  return (
    wasTabbedTo && (control.matches(scrollers) || (key === " " && control.matches(pressables)))
  );
}

/**
 * Whether the replay is in view. Once its boards are half scrolled past, it needs the focus too.
 * @param {Viewer} viewer
 */
function isInView({ element, stage }) {
  const card = element.getBoundingClientRect();
  const boards = stage.getBoundingClientRect();
  if (card.top >= innerHeight || card.bottom <= 0) return false;
  return boards.top + boards.bottom > 0 || element.contains(document.activeElement);
}

/**
 * Sends the page's key presses to the replay while it is in view.
 * @param {() => Viewer | undefined} currentViewer
 */
export function sendKeysTo(currentViewer) {
  let wasTabbedTo = false;
  document.addEventListener("pointerdown", () => (wasTabbedTo = false));
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const viewer = currentViewer();
    wasTabbedTo ||= key === "Tab";
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(target instanceof HTMLElement) || wantsKey(target, key, wasTabbedTo)) return;
    const act = viewer && isInView(viewer) && viewer.keys(event.shiftKey)[key];
    if (!act) {
      // Space scrolls the page, and does not repeat the last click.
      if (key === " ") target.blur();
      return;
    }
    event.preventDefault();
    if (!viewer.element.contains(target)) viewer.stage.scrollIntoView({ block: "nearest" });
    // Firefox works a menu or a button in spite of `preventDefault`, unless it loses the focus.
    if (!wasTabbedTo || target.matches("select")) viewer.element.focus({ preventScroll: true });
    act();
  });
}
