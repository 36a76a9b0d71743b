// Small things that the browser keeps between visits. It may refuse: in a private window, or when it is full.

const kept = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`onprompt.${key}`));
    } catch {
      return null;
    }
  },

  /** Whether it was kept. */
  write(key, value) {
    try {
      localStorage.setItem(`onprompt.${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },

  forgetAll(start) {
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith(`onprompt.${start}`)) localStorage.removeItem(key);
    } catch {
      // Then nothing was kept.
    }
  },

  /** Calls `changed(key)` when another tab writes or forgets something. */
  watch(changed, signal) {
    addEventListener("storage", (event) => changed(event.key?.replace("onprompt.", "")), { signal });
  },
};
