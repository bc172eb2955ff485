// The choice of an encoding, which the page offers for a file that is not UTF-8.

import { el } from "./dom.js";

const encodings = {
  "windows-1252": "Western, as Excel saves a CSV",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  macintosh: "Western, from an old Mac",
  "utf-16le": "Unicode",
};

/** @type {WeakMap<File, string>} the encoding that the user has chosen for a file */
export const encodingOf = new WeakMap();

/** @param {File} file @param {() => void} chosen @returns {HTMLSelectElement} */
export function encodingMenu(file, chosen) {
  const options = Object.entries(encodings).map(([name, label]) => new Option(`${label} (${name})`, name));
  const menu = el("select", { ariaLabel: "The file's encoding" }, new Option("Choose an encoding", ""), ...options);
  const onchange = () => {
    encodingOf.set(file, menu.value);
    chosen();
  };
  return Object.assign(menu, { onchange });
}
