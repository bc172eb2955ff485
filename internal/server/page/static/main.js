// Starts the page: asks the server what it offers, then runs the tabs.

import { Activity } from "./activity.js";
import { getInfo, Refusal, useToken } from "./api.js";
import { byId, roving } from "./dom.js";
import { EmphasisTab } from "./emphasis.js";
import { KeyphrasesTab } from "./keyphrases.js";

/** @import {Info, Job} from "./api.js" */

/** @param {Info} info */
function runTabs(info) {
  const tabs = { emphasis: new EmphasisTab(info), keyphrases: new KeyphrasesTab(info) };
  const redraw = roving(byId("tabs", HTMLElement), "button");
  /** @returns {Job} */
  const current = () => (location.hash === "#/keyphrases" ? "keyphrases" : "emphasis");
  const show = () => {
    for (const job of Object.keys(tabs)) {
      byId(job, HTMLElement).hidden = job !== current();
      byId(`${job}-tab`, HTMLElement).ariaSelected = String(job === current());
    }
    tabs[current()].corrections.show();
  };
  for (const job of Object.keys(tabs)) byId(`${job}-tab`, HTMLElement).onclick = () => void (location.hash = `/${job}`);
  addEventListener("hashchange", show);
  redraw(show);

  acceptDrops((file) => {
    if (file.type === "application/pdf") location.hash = "/keyphrases";
    tabs[current()].open(file);
  });
}

/** @param {(file: File) => void} open is given a file that is dropped anywhere on the page */
function acceptDrops(open) {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => classList.toggle("dropping", classList.contains("dropping") && event.relatedTarget !== null));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
}

/** @returns {Pick<Storage, "getItem" | "setItem"> | undefined} none if the user has blocked storage */
function session() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

const starting = new Activity("start-notice");
const signIn = byId("sign-in", HTMLFormElement);
const tokenInput = byId("token", HTMLInputElement);

/** @param {string} token */
function start(token) {
  starting.run(async () => {
    useToken(token);
    try {
      runTabs(await getInfo());
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 401)) throw error;
      signIn.hidden = false;
      tokenInput.select();
      if (token) throw new Refusal("That is not this server's token.", 401);
      return;
    }
    session()?.setItem("salient-token", token);
    signIn.hidden = true;
  });
}

signIn.onsubmit = (event) => {
  event.preventDefault();
  start(tokenInput.value);
};
start(session()?.getItem("salient-token") ?? "");
