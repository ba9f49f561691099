// Work that never freezes the page. Whatever may take long is a generator that yields often: a small battle is
// done at once, and a large one in slices, between which the browser handles typing and drawing.
class Job {
  static SLICE = 25; // milliseconds

  // `waiting` is the element that is busy until the work is done.
  constructor(waiting) {
    this.waiting = waiting;
  }

  // Start this work, and drop any that is still under way.
  run(steps) {
    clearTimeout(this.timer);
    const until = performance.now() + Job.SLICE;
    let done = false;
    while (!done && performance.now() < until) done = steps.next().done;
    this.waiting.setAttribute("aria-busy", !done);
    if (!done) this.timer = setTimeout(() => this.run(steps));
  }
}
