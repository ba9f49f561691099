// Starts the calculator. From then on its form, its answer and its dice tray follow the state.
const calculator = document.getElementById("calculator");

function showQuestion({ form }) {
  const question = Question.read(form);
  Form.show(form, question);
  Answer.show(question);
}

State.listen((state, before) => {
  const hasNewForm = state.form !== before.form;
  const hasNewRolls = state.fight !== before.fight;
  if (hasNewForm) showQuestion(state);
  if (hasNewForm || hasNewRolls) Tray.show(state, hasNewRolls);
});

// A browser may put its own memory of the fields back into a page that it shows again.
addEventListener("pageshow", () => {
  const { form } = State.get();
  Form.show(form, Question.read(form));
});
calculator.addEventListener("submit", (event) => event.preventDefault());

Steady.watch(calculator);
calculator.hidden = false;
showQuestion(State.get());
Tray.show(State.get(), true);

// A shared battle opens here, unless it was shared from a live map that this page has.
addEventListener("DOMContentLoaded", () => {
  const opensAtMap = Address.hasMap && document.getElementById("live-map");
  if (Address.hasBattle && !opensAtMap) Address.openAt(document.querySelector(Address.CALCULATOR));
});
