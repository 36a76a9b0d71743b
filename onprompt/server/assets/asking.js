// A question that is asked again whenever what it is about has changed.

/**
 * Calls `ask()` after each pause, one call at a time, so that answers cannot overtake each other.
 * `failed(error)` hears of every failure, and a passing one is tried again.
 */
function asker(pause, ask, failed) {
  let [timer, asking, again, failures] = [0, false, false, 0];

  function after(delay) {
    clearTimeout(timer);
    timer = setTimeout(run, delay);
  }

  async function run() {
    if (asking) return void (again = true);
    [asking, again] = [true, false];
    try {
      await ask();
      failures = 0;
    } catch (error) {
      failed(error);
      if (error.passing) (again = false), after(waitAfter(++failures));
    }
    asking = false;
    if (again) run();
  }

  return { soon: () => after(pause), now: () => after(0) };
}
