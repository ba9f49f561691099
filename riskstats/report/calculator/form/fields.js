// What the form's fields have in common: how they change the state, step by arrow keys, and show their mistakes.
const Fields = (() => {
  // Change the form. `change` gets a copy of it to work on.
  function edit(change) {
    const form = structuredClone(State.get().form);
    change(form);
    State.change({ form }, Address.CALCULATOR);
  }

  // A field for a number of armies. Typing replaces its number, and the up and down arrows step it.
  function watchArmies(field, onChange) {
    const armies = () => Question.wholeNumber(field.value || field.placeholder);
    field.addEventListener("input", () => onChange(field.value));
    field.addEventListener("focus", () => {
      if (!Number.isNaN(armies())) field.select();
    });
    field.addEventListener("keydown", (event) => {
      const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!step || Number.isNaN(armies())) return;
      event.preventDefault();
      onChange(String(Math.max(armies() + step, 1)));
    });
  }

  // Show a field's text, and its mistake if it has one, in the element that describes it.
  function show(field, text, mistakes) {
    const mistake = mistakes.find((each) => each.field === field.name);
    const description = document.getElementById(field.getAttribute("aria-describedby"));
    fill(field, text);
    field.setAttribute("aria-invalid", Boolean(mistake));
    write(description, mistake?.message ?? "");
  }

  return { edit, watchArmies, show };
})();
