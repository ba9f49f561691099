// Making and changing elements. Whatever is given as a string becomes text, never markup.
const Elements = (() => {
  const DOUBLE_CLICK = { milliseconds: 500, pixels: 16 };

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  }

  // A new copy of the element in the <template> of this id.
  const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

  // Write only what has changed, since a screen reader announces every write to a live region.
  function write(target, text) {
    if (target.textContent !== text) target.textContent = text;
  }

  // The same for a field, whose caret would jump.
  function fill(field, text) {
    if (field.value !== text) field.value = text;
  }

  let removal = null; // the last click that removed something

  // A button that removes something. What moves into its place is spared the second half of a double click or tap.
  function onRemove(button, remove) {
    button.addEventListener("click", (click) => {
      const isByPointer = click.detail > 0;
      if (isByPointer) removal = click;
      remove();
    });
  }

  function ignoreSecondClick(event) {
    if (!removal) return;
    const isSoon = event.timeStamp - removal.timeStamp < DOUBLE_CLICK.milliseconds;
    const moved = Math.hypot(event.clientX - removal.clientX, event.clientY - removal.clientY);
    const isSecond = event.detail > 1 || isSoon; // a phone may not count taps
    if (isSecond && moved < DOUBLE_CLICK.pixels) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      removal = null;
    }
  }
  addEventListener("mousedown", ignoreSecondClick, { capture: true });
  addEventListener("click", ignoreSecondClick, { capture: true });

  return { element, copyOf, write, fill, onRemove };
})();
