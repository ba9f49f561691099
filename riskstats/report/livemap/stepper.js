// One side's armies in the chosen battle: a field to type them, between two buttons that step them, as its arrow keys do.
class Stepper {
  // `onType(text)` gets what was typed, and `onStep(step)` gets 1 or -1.
  constructor(field, onType, onStep) {
    this.field = field;
    field.addEventListener("input", () => onType(field.value));
    field.addEventListener("keydown", (event) => {
      const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      onStep(step);
    });
    field.previousElementSibling.addEventListener("click", () => onStep(-1));
    field.nextElementSibling.addEventListener("click", () => onStep(1));
  }

  // A number stays spelled as it was typed.
  show(text, isWrong) {
    if (Question.wholeNumber(this.field.value) !== Question.wholeNumber(text)) Elements.fill(this.field, text);
    this.field.setAttribute("aria-invalid", isWrong);
  }
}
