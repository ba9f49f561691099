// The odds of the question in the form: the chance to win, the attackers needed, and the averages.
const Answer = (() => {
  const job = new Job(part("endings"));
  const WAITING = "…";

  const inWords = ({ chance, certain }) => percent(chance, certain);

  function showNeeded(texts) {
    part("needed").replaceChildren(...texts.map((text) => element("td", "", text)));
  }

  // The mistakes stand beside their fields, which on a long path may be out of sight.
  function showNoAnswer({ path, mistakes }) {
    const { field, place } = mistakes[0];
    const what = { leave: "armies to leave", "on-board": "address", "balanced-blitz": "address" }[field] ?? field;
    const where = place !== null && path.length > 1 ? ` in territory ${place + 1}` : "";
    say("win", "?");
    say("event", `Check the ${what}${where}.`);
    say("summary", "");
  }

  // An earlier answer never stands beside a new question.
  function showWaiting({ attackers, behind, blitz, path }) {
    const isPath = path.length > 1;
    const event = isPath ? "to take the path" : "that the attacker wins";
    const dice = blitz ? ", by Balanced Blitz" : "";
    const defenders = sum(path.map((territory) => territory.defenders));
    const armies = `${count(attackers + behind, "attacker")} against ${count(defenders, "defender")}`;
    const territories = isPath ? ` in ${path.length} territories` : "";
    const counting = `${behind ? "including" : "not counting"} the army that stays behind`;
    say("win", WAITING);
    say("event", `chance ${event}${dice}`);
    say("summary", `${armies}${territories}, ${counting}.`);
    say("counting", counting);
    showNeeded(DATA.chances.map(() => WAITING));
    part("endings").classList.add("stale");
  }

  // One side's armies left on average, and on average when it wins.
  function averages(name, chances, behind) {
    const wins = sum(chances);
    const mean = sum(chances.map((chance, left) => chance * left));
    const meanIfWinning = wins > 1e-250 ? number(mean / wins + behind, 1) : "–";
    return tableRow(name, number(mean + behind, 2), meanIfWinning);
  }

  function showOutcome(outcome, behind) {
    say("win", inWords(outcome.taken.at(-1)));
    Form.showChances(outcome.taken.map(inWords));
    const attackers = averages("Attackers", outcome.won, behind);
    const defenders = averages("Defenders", outcome.held, 0);
    part("averages").replaceChildren(attackers, defenders);
    Chart.show(outcome, behind);
    part("endings").classList.remove("stale");
  }

  function* compareWithFairDice({ attackers, path }, blitzOutcome) {
    const fairOutcome = yield* Battle.solve(attackers, path, false);
    const [blitz, fair] = [blitzOutcome, fairOutcome].map(({ taken }) => inWords(taken.at(-1)));
    say("fair", `The chance is ${blitz} by Balanced Blitz, and ${fair} with fair dice.`);
  }

  function* findNeeded({ path, behind, blitz }) {
    const isSlow = blitz && path.length > 1;
    const limit = isSlow ? DATA.most.armies : DATA.most.needed;
    const needed = yield* Needed.attackers(path, blitz, DATA.chances, limit);
    const texts = needed.map((attackers) => {
      if (attackers === Infinity) return "out of reach";
      if (attackers === null) return `over ${number(limit + behind)}`;
      return number(attackers + behind);
    });
    showNeeded(texts);
  }

  function* work(question) {
    const isWrong = question.mistakes.length > 0;
    part("budget").hidden = isWrong;
    part("endings").hidden = isWrong;
    Form.showChances([]);
    say("fair", "");
    if (isWrong) {
      showNoAnswer(question);
      return;
    }
    showWaiting(question);
    const outcome = yield* Battle.solve(question.attackers, question.path, question.blitz);
    showOutcome(outcome, question.behind);
    if (question.blitz) yield* compareWithFairDice(question, outcome);
    yield* findNeeded(question);
  }

  return { show: (question) => job.run(work(question)) };
})();
