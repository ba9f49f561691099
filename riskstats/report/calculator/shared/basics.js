// The few things that every other script leans on: the sides, sums, and mistakes in what was typed.
const SIDES = ["attacker", "defender"];

function sum(numbers) {
  let total = 0;
  for (let i = 0; i < numbers.length; i++) total += numbers[i];
  return total;
}

// The whole numbers from `first` to `last`, both included.
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

// What is wrong with something that the user typed, as a sentence for them.
class Mistake extends Error {}

// Run a function that reads what was typed. The result has its `value`, or else the message of its `mistake`.
function attempt(read) {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof Mistake) return { mistake: error.message };
    throw error;
  }
}
