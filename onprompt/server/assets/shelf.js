// The last few reports, which the browser keeps so that they outlive a reload. It may refuse: then there are none.

const MOST_REPORTS = 5;

/** `use(reports)` makes one request. Its result, or undefined if the browser refuses. */
function onShelf(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("onprompt");
    opening.onupgradeneeded = () => opening.result.createObjectStore("reports");
    opening.onerror = reject;
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction("reports", "readwrite");
        const request = use(transaction.objectStore("reports"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  }).catch(() => undefined);
}

// A report's key is [time, title], so that listing them reads no essay.
const shelf = {
  list: async () => (await onShelf((reports) => reports.getAllKeys())) ?? [],
  take: (time) => onShelf((reports) => reports.get(IDBKeyRange.bound([time], [time, []]))),
  clear: () => onShelf((reports) => reports.clear()),

  /** Whether it was kept. */
  async put(time, title, result) {
    for (const key of (await shelf.list()).slice(0, 1 - MOST_REPORTS)) await onShelf((reports) => reports.delete(key));
    return Boolean(await onShelf((reports) => reports.put(result, [time, title])));
  },
};
