// The texts that each tab offers to try. The first is shown at the start.

/** @import {Job} from "./api.js" */

const abstracts = {
  Materials:
    "We deposited zinc oxide films by atomic layer deposition (ALD) on silicon wafers. X-ray diffraction (XRD) " +
    "showed that annealing in oxygen enlarges the grains and removes defects. Coating the films with noble metals " +
    "such as gold and platinum doubled their response to hydrogen, which makes zinc oxide a good candidate for " +
    "gas sensing at room temperature.",
  Computing:
    "Named entity recognition (NER) is usually solved with sequence models such as conditional random fields and " +
    "recurrent neural networks. We study domain adaptation from news articles to clinical notes, and find that " +
    "self-training on unlabelled text halves the number of errors.",
  Physics:
    "We model turbulent flow in a fusion plasma by large eddy simulation (LES). The Navier–Stokes equations are " +
    "solved with a finite volume method on an adaptive mesh. Heavy impurities, such as tungsten, gather near the " +
    "core and raise the loss of energy by radiation.",
};

/** @type {Record<Job, Record<string, string>>} */
export const examples = {
  emphasis: {
    Poster: "Small steps lead to remarkable places",
    Advert: "Our new café opens tonight, and the first coffee is free",
    Slide: "We doubled our profit without raising a single price",
    Voice: "Your parcel arrives today, so please keep your phone nearby.",
  },
  keywords: abstracts,
  keyphrases: abstracts,
};
