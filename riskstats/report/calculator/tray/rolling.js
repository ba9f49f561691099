// A battle with real dice. Only the throws are kept, and all else follows from them.
// A round's throws are [attack dice, defense dice], and a die lists the faces that it showed, re-rolls included.
const Rolling = (() => {
  const throwDie = (faces) => 1 + Math.floor(Math.random() * faces);

  function throwDice(side, dice) {
    let rerolls = side.rerolls;
    return side.faces.slice(0, dice).map((faces) => {
      const shown = [throwDie(faces)];
      if (shown[0] === 1 && rerolls > 0) {
        rerolls--;
        while (shown.at(-1) === 1) shown.push(throwDie(faces));
      }
      return shown;
    });
  }

  // One side's dice in the order that they are compared, each as { shown, face, score }.
  function handOf(side, thrown) {
    const dice = thrown.map((shown) => ({ shown, face: shown.at(-1) }));
    dice.sort((x, y) => y.face - x.face);
    const faces = dice.map((die) => die.face);
    for (const [place, score] of Dice.scores(side, faces).entries()) dice[place].score = score;
    if (side.clamp) dice.sort((x, y) => y.score - x.score);
    return dice;
  }

  // Each side's hand and losses. A die that was compared is told whether it is `beaten`.
  function judge(rules, [attack, defense]) {
    const hands = { attacker: handOf(rules.attacker, attack), defender: handOf(rules.defender, defense) };
    const losses = { attacker: 0, defender: 0 };
    const pairs = Math.min(attack.length, defense.length, rules.pairs);
    for (let pair = 0; pair < pairs; pair++) {
      const cost = Dice.cost(rules, hands.attacker[pair].score, hands.defender[pair].score);
      for (const side of SIDES) {
        hands[side][pair].beaten = cost[side] > 0;
        losses[side] += cost[side];
      }
    }
    return { hands, losses };
  }

  // An attack along a path, as it stands after the rounds played so far. `place` is the territory under attack.
  class Fight {
    constructor({ attackers, path }) {
      this.path = path;
      this.place = 0;
      this.attackers = attackers;
      this.defenders = path[0].defenders;
      this.rounds = [];
    }

    get territory() {
      return this.path[this.place];
    }

    get isOver() {
      return this.attackers === 0 || this.defenders === 0;
    }

    // The territories that are still to be taken.
    get ahead() {
      const here = { ...this.territory, defenders: this.defenders };
      return [here, ...this.path.slice(this.place + 1)];
    }

    // How many dice each side rolls next.
    get dice() {
      return Dice.rolled(this.territory.rules, this.attackers, this.defenders);
    }

    play(throws) {
      const { hands, losses } = judge(this.territory.rules, throws);
      this.attackers -= losses.attacker;
      this.defenders -= losses.defender;
      this.rounds.push({ hands, losses, place: this.place, attackers: this.attackers, defenders: this.defenders });
      if (this.defenders === 0 && this.place + 1 < this.path.length) this.moveOn();
    }

    moveOn() {
      this.attackers = Math.max(this.attackers - this.territory.leave, 0);
      this.place++;
      this.defenders = this.territory.defenders;
    }

    // Play up to this many new rounds, but none in the next territory, and give their throws.
    roll(mostRounds) {
      const { place } = this;
      const { rules } = this.territory;
      const rounds = [];
      while (rounds.length < mostRounds && !this.isOver && this.place === place) {
        const throws = SIDES.map((side) => throwDice(rules[side], this.dice[side]));
        this.play(throws);
        rounds.push(throws);
      }
      return rounds;
    }
  }

  return { Fight };
})();
