// The one state. Every event makes a new state, and the form, the answer, the rolled battle and the address follow it.
const form = document.getElementById("calculator");
let state = Address.load();
let question = null;

function showForm() {
  question = Question.read(state.form);
  for (const [name, value] of Object.entries(state.form)) {
    const field = form.elements[name];
    if (field.type === "checkbox") field.checked = value;
    else if (field.value !== value) field.value = value; // or the caret would jump
    field.setAttribute("aria-invalid", name in question.mistakes);
  }
  say("error", Object.values(question.mistakes).join(" "));
  part("leave").hidden = part("where").hidden = question.defenders.length < 2;
  Picker.show(question, (rules) => edit({ rules }));
}

function showAll() {
  showForm();
  Answer.show(question);
  Tray.show(state);
}

function edit(fields) {
  state = { ...state, form: { ...state.form, ...fields } };
  showAll();
  Address.save(state, Address.HERE);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.name) edit({ [target.name]: target.type === "checkbox" ? target.checked : target.value });
});

// Arrow keys on a closed menu choose at once in some browsers, and would add each rule that they pass: Enter adds it.
let browsing = false;
const addRule = () => part("add").value && edit({ rules: Picker.add(question, part("add").value) });
part("add").addEventListener("change", () => browsing || addRule());
part("add").addEventListener("keydown", ({ key }) => {
  browsing = key !== "Enter";
  if (browsing) setTimeout(() => (browsing = false));
  else addRule();
});

for (const name of ["attackers", "defenders"]) {
  const field = form.elements[name];
  const isNumber = () => /^\d+$/.test(field.value);
  field.addEventListener("focus", () => isNumber() && field.select());
  field.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || !isNumber()) return;
    event.preventDefault();
    edit({ [name]: String(Math.max(1, Number(field.value) + step)) });
  });
}

// A phone's number pad has no comma.
part("extend").addEventListener("click", () => {
  const field = form.elements.defenders;
  edit({ defenders: field.value.replace(/(\d)[\s,]*$/, "$1, ") });
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
});

for (const [button, action] of Object.entries(Tray.actions)) {
  part(button).addEventListener("click", () => {
    state = action(state);
    Tray.show(state);
    part("board").scrollIntoView({ block: "nearest", behavior: "instant" });
    Address.save(state, Address.HERE);
  });
}
part("history").addEventListener("toggle", () => Tray.show(state));
part("jump").addEventListener("click", () => {
  part("round").focus({ preventScroll: true });
  part("board").scrollIntoView({ block: "center" });
});

// Links within the page, Back and Forward lead to other history entries. The state stays, and each takes it over.
const untouched = Address.isShared ? null : state;
addEventListener("popstate", () => state === untouched || Address.save(state));
addEventListener("pageshow", showForm); // over whatever the browser has put back in the fields

form.hidden = false;
showAll();
Address.arrive();
