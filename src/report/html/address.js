// What is in view, kept in the address so that a link, a reload and Back all lead to it.

/** @typedef {Partial<Record<"program" | "case" | "step" | "sort" | "filter", string>>} State */

class Address {
  /** @param {() => State} current */
  constructor(current) {
    this.current = current;
    this.isHeld = false;
    /** @type {"pushState" | "replaceState" | undefined} */
    this.pending = undefined;
    // Browsers limit how often the address may change, so a drag or a held key changes it once.
    const hold = (/** @type {boolean} */ isHeld) => {
      this.isHeld = isHeld;
      this.flush();
    };
    addEventListener("keydown", ({ repeat }) => hold(repeat), true);
    addEventListener("pointerdown", ({ target }) => hold(target === byId("scrubber")), true);
    for (const type of ["keyup", "pointerup", "pointercancel"]) addEventListener(type, () => hold(false), true);
  }

  /** @returns {State} */
  read() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }

  /** Makes the current state a new entry of the history. */
  push() {
    this.pending = "pushState";
    this.flush();
  }

  replace() {
    this.pending ??= "replaceState";
    this.flush();
  }

  flush() {
    if (this.isHeld || !this.pending) return;
    const pairs = Object.entries(this.current()).filter(([, value]) => value);
    const query = String(new URLSearchParams(pairs)).replaceAll("%2F", "/");
    if (query !== location.hash.slice(1)) history[this.pending](null, "", `#${query}`);
    this.pending = undefined;
  }
}

/**
 * Names that differ from each other, to use in links.
 * @param {{name: string}[]} items
 */
function linkNames(items) {
  const uses = new Map();
  return items.map(({ name }) => {
    uses.set(name, (uses.get(name) ?? 0) + 1);
    return uses.get(name) === 1 ? name : `${name} (${uses.get(name)})`;
  });
}
