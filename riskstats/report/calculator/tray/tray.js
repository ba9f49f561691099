// The dice tray: the armies left, the last dice, the chance from here, the buttons and the log.
const Tray = (() => {
  const job = new Job(part("outlook"));

  function showArmies(fight, { attackers, behind, path }) {
    const mostArmies = Math.max(attackers + behind, ...path.map((territory) => territory.defenders));
    part("board").classList.toggle("hundreds", mostArmies >= 100);
    say("attackers-left", String(fight.attackers + behind));
    say("attackers-caption", behind ? `${number(fight.attackers)} can fight` : "");
    if (Story.hasJustMovedOn(fight) && !fight.isOver) {
      say("defenders-left", "0"); // in the territory whose dice are on show
      say("defenders-caption", `next: ${count(fight.defenders, "defender")}`);
    } else {
      say("defenders-left", String(fight.defenders));
      say("defenders-caption", path.length > 1 ? `territory ${fight.place + 1} of ${path.length}` : "");
    }
  }

  function fateOf(die) {
    if (die.beaten === undefined) return "spare";
    return die.beaten ? "beaten" : "survived";
  }

  function drawDie(die) {
    const face = element("b", "", String(die.face), element("sup", "", Story.bonus(die)));
    const rerolls = die.shown.length - 1;
    const times = rerolls > 1 ? ` ×${rerolls}` : "";
    const before = element("small", "", rerolls ? `was 1${times}` : "");
    return element("span", `die ${fateOf(die)}`, face, before);
  }

  const drawBlankDie = () => element("span", "die spare", element("b"));

  function showDice(fight) {
    const last = fight.rounds.at(-1);
    const dice = fight.path.flatMap(({ rules }) => [rules.attacker.dice, rules.defender.dice]);
    part("board").style.setProperty("--dice", Math.max(...dice));
    for (const side of SIDES) {
      const drawn = last ? last.hands[side].map(drawDie) : range(1, fight.dice[side]).map(drawBlankDie);
      part(`${side}-dice`).replaceChildren(...drawn);
      say(`${side}-loss`, last?.losses[side] ? Words.signed(-last.losses[side]) : "");
    }
  }

  function showBoard({ fight, question }) {
    const last = fight.rounds.at(-1);
    showArmies(fight, question);
    showDice(fight);
    say("headline", question.blitz ? "" : Story.headline(fight));
    say("spoken", last ? Story.round(last, question.behind) : "");
    say("garrison", Story.garrison(fight));
    say("finish", fight.path.length > 1 ? "Roll this territory" : "Roll to the end");
  }

  // The chance from here, or for a finished battle how lucky it was.
  function* showOdds({ fight, question }) {
    say("outlook", "");
    say("luck", "");
    if (!fight?.rounds.length) return;
    const { attackers, path } = fight.isOver ? question : { attackers: fight.attackers, path: fight.ahead };
    const outcome = yield* Battle.solve(attackers, path, false);
    const { chance, certain } = outcome.taken.at(-1);
    if (fight.isOver) {
      say("outlook", `The attacker’s chance was ${percent(chance, certain)}.`);
      say("luck", Luck.inWords(Luck.endingOf(fight), outcome));
    } else {
      say("outlook", `Chance to win from here: ${percent(chance, certain)}`);
    }
  }

  // The chart is that of the form, so an earlier battle has no place on it.
  function markChart({ fight, question, isEarlier }) {
    const ending = fight?.isOver && !isEarlier ? Luck.endingOf(fight) : null;
    if (ending?.side === "attacker") ending.left += question.behind;
    Chart.mark(ending);
  }

  // The log may be long, so its lines are written only while it is open.
  function showLog({ fight, question }) {
    const rounds = fight?.rounds ?? [];
    part("played").hidden = !rounds.length;
    say("tally", Story.tally(rounds));
    const listed = part("history").open ? rounds : [];
    const lines = listed.map((round) => {
      const where = fight.path.length > 1 ? `Territory ${round.place + 1}: ` : "";
      return element("li", "", where + Story.round(round, question.behind));
    });
    part("log").replaceChildren(...lines.reverse());
  }

  // `hasNewRolls` is false if only the form has changed.
  function show(state, hasNewRolls) {
    const now = Turns.survey(state);
    part("standing").hidden = !now.fight;
    if (now.fight) showBoard(now);
    say("note", Story.note(now));
    markChart(now);
    enable(part("round"), now.goesOn || now.starts);
    enable(part("finish"), now.goesOn || now.starts);
    enable(part("undo"), state.fight || state.dropped.length > 0);
    enable(part("restart"), state.fight);
    if (hasNewRolls) {
      job.run(showOdds(now));
      showLog(now);
    }
  }

  for (const [name, turn] of Object.entries(Turns.buttons)) {
    const button = part(name);
    button.addEventListener("click", () => State.change(turn(State.get()), Address.CALCULATOR));
    button.addEventListener("focus", () => {
      const isByKeyboard = button.matches(":focus-visible"); // under a pointer nothing may move
      if (isByKeyboard) part("board").scrollIntoView({ block: "nearest", behavior: "instant" });
    });
  }
  part("history").addEventListener("toggle", () => showLog(Turns.survey(State.get())));

  return { show };
})();
