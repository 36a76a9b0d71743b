// Files made in the browser, for the user to save.

function save(name, type, ...content) {
  const href = URL.createObjectURL(new Blob(content, { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A name that every file system takes, and that is not yet among `taken`. */
function fileName(wanted, extension, taken = new Set()) {
  const safe = [...wanted.replace(/[\\/:*?"<>|\p{C}]+/gu, " ").replace(/^[.\s]+/, "")].slice(0, 60).join("").trim();
  for (let copy = 1; ; copy++) {
    const name = `${safe}${copy > 1 ? ` (${copy})` : ""}.${extension}`;
    if (!taken.has(name.toLowerCase())) return taken.add(name.toLowerCase()), name;
  }
}

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc >>> 0;
}

/** An uncompressed zip of [name, text] pairs. A report has to work offline, so it cannot load a library for this. */
function zipOf(files) {
  const bytes = (text) => new TextEncoder().encode(text);
  const short = (value) => [value & 255, (value >>> 8) & 255];
  const long = (value) => [...short(value), ...short(value >>> 16)];
  const [UTF8_NAMES, VERSION, now] = [0x800, 20, new Date()];
  const day = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [name, data] of files.map((file) => file.map(bytes))) {
    const sizes = [crc32(data), data.length, data.length].flatMap(long);
    const facts = [...[VERSION, UTF8_NAMES, 0, 0, day].flatMap(short), ...sizes, ...short(name.length), ...short(0)];
    const header = Uint8Array.of(...long(0x04034b50), ...facts, ...name);
    entries.push(header, data);
    directory.push(Uint8Array.of(...long(0x02014b50), ...short(VERSION), ...facts, ...Array(10).fill(0), ...long(offset), ...name));
    offset += header.length + data.length;
  }
  const size = directory.reduce((sum, each) => sum + each.length, 0);
  const end = [...long(0x06054b50), ...[0, 0, files.length, files.length].flatMap(short), ...long(size), ...long(offset), 0, 0];
  return new Blob([...entries, ...directory, Uint8Array.from(end)]);
}
