// What the page asks about a file that the server cannot read unaided: its encoding, or the column of its text.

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

/** @type {WeakMap<File, Record<string, string>>} */
const answers = new WeakMap();

/** @param {File} file @returns {Record<string, string>} the options that the user has given for it */
export function answersFor(file) {
  return answers.get(file) ?? {};
}

function encodingMenu() {
  const options = Object.entries(encodings).map(([name, label]) => new Option(`${label} (${name})`, name));
  return el("select", { ariaLabel: "The file's encoding" }, new Option("Choose an encoding", ""), ...options);
}

function columnInput() {
  return el("input", { type: "text", ariaLabel: "The column that holds the text", placeholder: "Column" });
}

/**
 * @param {string} message with which the server refused the file @param {File} file
 * @returns {{message: string, control: (retry: () => void) => HTMLElement} | undefined} the question, if it raises one
 */
export function questionIn(message, file) {
  /** @param {string} option @param {HTMLInputElement | HTMLSelectElement} control @param {() => void} retry */
  const wire = (option, control, retry) => {
    control.onchange = () => {
      answers.set(file, { ...answersFor(file), [option]: control.value });
      retry();
    };
    return control;
  };
  if (message.includes("the option encoding")) {
    return {
      message: `${file.name} is not in ${answersFor(file).encoding ?? "UTF-8"}. Which encoding was it saved in?`,
      control: (retry) => wire("encoding", encodingMenu(), retry),
    };
  }
  if (message.includes("the option text-field") && !message.includes("the option from")) {
    return {
      message: message.replace(/ with the option text-field/, " here").replace("give the option text-field", "give"),
      control: (retry) => wire("text-field", columnInput(), retry),
    };
  }
  return undefined;
}
