// What this browser remembers. Where storage is switched off, it lasts as long as the page.

/** @param {() => Storage} storage */
function memory(storage) {
  /** @type {Map<string, string>} */
  const fallback = new Map();
  return {
    /** @param {string} name */
    get(name) {
      try {
        return storage().getItem(`eights.${name}`) ?? fallback.get(name) ?? "";
      } catch {
        return fallback.get(name) ?? "";
      }
    },
    /** @param {string} name @param {string} value */
    set(name, value) {
      try {
        storage().setItem(`eights.${name}`, value);
      } catch {
        fallback.set(name, value);
      }
    },
  };
}

export const device = memory(() => localStorage);
export const tab = memory(() => sessionStorage);
