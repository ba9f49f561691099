// Making and changing elements. Whatever is given as a string becomes text, never markup.
const Elements = (() => {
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

  return { element, copyOf, write, fill };
})();
