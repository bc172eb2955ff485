// A caption file goes up, and comes back marked as a download.

import { Activity } from "./activity.js";
import { extension, upload, warnings } from "./api.js";
import { byId, chooser, save } from "./dom.js";

/** @import {Info} from "./api.js" */
/** @import {Source} from "./source.js" */

const previewBytes = 2000;

/** @param {Info} info @param {Source} source names the model @returns {(file: File) => void} marks a file */
export function captions(info, source) {
  const activity = new Activity("caption-notice");
  const preview = byId("caption-preview", HTMLElement);

  /** @param {File} file */
  const open = (file) =>
    activity.run(async (signal) => {
      preview.hidden = true;
      activity.say(`Marking ${file.name}…`);
      byId("caption-notice", HTMLElement).scrollIntoView({ block: "nearest" });
      const response = await upload("emphasis", file, { model: source.model.name }, info.max_body, signal);
      const marked = await response.blob();
      const name = `${file.name.replace(/\.\w+(\.gz)?$/, "")}.marked${extension(response)}`;
      save(marked, name);
      preview.textContent = await marked.slice(0, previewBytes).text();
      preview.hidden = preview.textContent.includes("\0"); // UTF-16 comes back as UTF-16
      return `Saved as ${name}. ${warnings(response)}`;
    });
  chooser("caption", open);
  return open;
}
