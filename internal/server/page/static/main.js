// Starts the page: asks the server what it offers, then runs the tabs.

import { Activity } from "./activity.js";
import { getInfo } from "./api.js";
import { byId, roving } from "./dom.js";
import { EmphasisTab } from "./emphasis.js";
import { Footer } from "./footer.js";
import { KeyphrasesTab } from "./keyphrases.js";
import { KeywordsTab } from "./keywords.js";

/** @import {Info, Job} from "./api.js" */

const kinds = { emphasis: EmphasisTab, keywords: KeywordsTab, keyphrases: KeyphrasesTab };

/** @param {Info} info */
function runTabs(info) {
  const allJobs = /** @type {Job[]} */ (Object.keys(kinds));
  const jobs = allJobs.filter((job) => info.models.some((model) => model.jobs.includes(job)));
  /** @type {Partial<Record<Job, EmphasisTab | KeywordsTab | KeyphrasesTab>>} each is made when it is first shown */
  const tabs = {};
  const footer = new Footer();
  const current = () => jobs.find((job) => location.hash === `#/${job}`) ?? jobs[0];
  const show = () => {
    for (const job of jobs) {
      byId(job, HTMLElement).hidden = job !== current();
      byId(`${job}-tab`, HTMLElement).ariaSelected = String(job === current());
    }
    const tab = (tabs[current()] ??= new kinds[current()](info));
    footer.show(current(), tab.source);
    return tab;
  };
  for (const job of jobs) {
    const button = byId(`${job}-tab`, HTMLElement);
    button.hidden = false;
    button.onclick = () => void (location.hash = `/${job}`);
  }
  addEventListener("hashchange", show);
  roving(byId("tabs", HTMLElement), "button:not([hidden])")(show);

  acceptDrops((files) => {
    const arePapers = files.every((file) => file.type === "application/pdf");
    if (arePapers && current() === "emphasis") location.hash = "/keyphrases";
    show().files.open(files);
  });
}

/** @param {(files: File[]) => void} open is given the files that are dropped anywhere on the page */
function acceptDrops(open) {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", (event) => {
    if (event.relatedTarget === null) classList.remove("dropping"); // it has left the window
  });
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    open(files);
  });
}

new Activity("start-notice").run(async () => runTabs(await getInfo()));
