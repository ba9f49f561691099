// The rolled battle in words. `behind` is 1 if the user counts the army that stays behind.
const Story = (() => {
  const bonus = ({ face, score }) => (score === face ? "" : Words.signed(score - face));
  const die = (each) => each.shown.join("→") + bonus(each);

  // "6, 4, 1→3 against 5+1, 2: attacker loses 1, defender loses 1. 9 v 7 left."
  function round({ hands, losses, attackers, defenders }, behind) {
    const [attack, defense] = SIDES.map((side) => hands[side].map(die).join(", "));
    const losers = SIDES.filter((side) => losses[side] > 0);
    const lost = losers.map((side) => `${side} loses ${losses[side]}`).join(", ") || "no losses";
    return `${attack} against ${defense}: ${lost}. ${number(attackers + behind)} v ${number(defenders)} left.`;
  }

  // Whether the last round took a territory that is not the path's last.
  const hasJustMovedOn = (fight) => fight.rounds.at(-1)?.place < fight.place;

  function headline(fight) {
    if (!fight.rounds.length) return "Ready to roll.";
    const played = `Round ${number(fight.rounds.length)}.`;
    if (hasJustMovedOn(fight) && fight.isOver) return `${played} The attack fails.`;
    if (hasJustMovedOn(fight)) return `${played} Territory ${fight.place} falls.`;
    if (fight.defenders === 0) return `${played} The attacker wins.`;
    if (fight.attackers === 0) return `${played} The defender holds.`;
    return played;
  }

  // Why the attackers are fewer after a conquest.
  function garrison(fight) {
    if (!hasJustMovedOn(fight)) return "";
    const staying = fight.rounds.at(-1).attackers - fight.attackers;
    const last = staying === 1 ? "army" : count(staying, "army");
    if (fight.isOver) return `Its last ${last} must hold territory ${fight.place}.`;
    const stay = `${count(staying, "army")} ${staying === 1 ? "stays" : "stay"} there`;
    return `${stay}; ${number(fight.attackers)} can go on.`;
  }

  function tally(rounds) {
    const [attackers, defenders] = SIDES.map((side) => sum(rounds.map(({ losses }) => losses[side])));
    const lost = `${count(attackers, "attacker")} and ${count(defenders, "defender")} lost.`;
    const ratio = attackers ? number(defenders / attackers, 2) : `${number(defenders)} to 0`;
    return `${lost} Attacker’s kill/death ratio: ${ratio}.`;
  }

  // "20 v 3, then 2, under classic rules"
  function battle({ attackers, behind, path }) {
    const defenders = path.map((territory) => number(territory.defenders)).join(", then ");
    const rules = new Set(path.map((territory) => territory.rules.text));
    return `${number(attackers + behind)} v ${defenders}, under ${[...rules].join(" and ")} rules`;
  }

  // Why the tray is not as the form would have it, given a Turns.survey.
  function note({ asked, question, fight, isEarlier, isOther, goesOn, roundsLeft, starts }) {
    const sentences = [];
    if (isOther && goesOn) {
      sentences.push(`You are still rolling the battle that you began: ${battle(question)}.`);
      if (!asked.blitz) sentences.push("Press “New battle” for the one that you have entered since.");
    }
    if (isEarlier && !goesOn) sentences.push(`This was your last battle: ${battle(question)}.`);
    if (isEarlier && starts) sentences.push("Roll to begin the new one.");
    if (roundsLeft === 0 && !fight.isOver) sentences.push(`Rolling stops at ${number(DATA.most.rounds)} rounds.`);
    if (asked.blitz && goesOn) sentences.push("Balanced Blitz rolls no dice, so this battle goes on with fair ones.");
    if (asked.blitz && !goesOn) sentences.push("Balanced Blitz rolls no dice: untick it to roll.");
    return sentences.join(" ");
  }

  return { bonus, round, hasJustMovedOn, headline, garrison, tally, note };
})();
